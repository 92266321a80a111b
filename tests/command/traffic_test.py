"""Random traffic between actors. TRAFFIC_SEEDS=N tries N programs where the default is two."""

import json
import os

from harness import process, programs, traffic
from harness.command import CommandTest

PROGRAMS = int(os.environ.get("TRAFFIC_SEEDS", "2"))
RUNS_PER_LANE = 2


class TrafficTest(CommandTest):
    def check_run(self, seed: int, lane: programs.Lane) -> None:
        stats = self.folder / "stats.json"
        variables = {**lane.variables(), "WITHY_STATS": str(stats)}
        ran = process.run([self.folder / "traffic", str(seed)], self.folder, variables)
        self.assert_prints(ran, f"{traffic.ROUTES * traffic.HOPS}\n")
        self.assertEqual(json.loads(stats.read_text())["foreign_counts_outstanding"], 0)

    def test_every_message_arrives_once_intact_and_in_causal_order(self) -> None:
        for program_seed in range(PROGRAMS):
            self.write("traffic.wy", traffic.program(program_seed))
            self.withy("build", "traffic.wy", "-o", "traffic").expect_status(0)
            for seed, lane in enumerate(programs.ALL_LANES * RUNS_PER_LANE, start=program_seed):
                with self.subTest(program=program_seed, seed=seed, lane=lane):
                    self.check_run(seed, lane)
