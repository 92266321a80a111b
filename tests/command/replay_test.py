"""On one thread, WITHY_SEED chooses a schedule, and chooses the same one each time."""

from collections.abc import Mapping

from harness import process
from harness.command import CommandTest

RACERS = 5
LAPS = 300

# Garbage, dead actors and actions give collections a chance to change the order too.
RACE = f"""
    actor Marshal {{ be wave(lap: Int) -> Array[Int] {{ Array.filled(lap * 8, lap) }} }}
    actor Board {{ be note(racer: Int, lap: Int) {{ print("${{racer}} ${{lap}}") }} }}
    actor Racer {{
      id: Int
      board: Board
      be run(lap: Int) {{
        self.board.note(self.id, lap)
        if lap + 1 == {LAPS} {{ return }}
        let _ = (spawn Marshal()).wave(lap).then(|_| self.run(lap + 1))
      }}
    }}
    fn main() {{
      let board = spawn Board()
      for id in 0..{RACERS} {{ (spawn Racer(id, board)).run(0) }}
    }}
"""


class ReplayTest(CommandTest):
    def race(self, seed: int, more: Mapping[str, str]) -> str:
        variables = {"WITHY_THREADS": "1", "WITHY_SEED": str(seed), **more}
        output = process.run([self.folder / "race"], self.folder, variables).expect_status(0).stdout
        notes = [tuple(map(int, line.split())) for line in output.splitlines()]
        for racer in range(RACERS):
            self.assertEqual([lap for who, lap in notes if who == racer], list(range(LAPS)))
        return output

    def test_a_seed_repeats_its_own_legal_order(self) -> None:
        self.write("race.wy", RACE)
        self.withy("build", "race.wy", "-o", "race").expect_status(0)
        seeds = range(1, 7)
        settings: list[dict[str, str]] = [{}, {"WITHY_GC_STRESS": "4096"}]
        for more in settings:
            with self.subTest(more):
                orders = [self.race(seed, more) for seed in seeds]
                self.assertTrue(orders == [self.race(seed, more) for seed in seeds])
                self.assertEqual(len(set(orders)), len(seeds))
