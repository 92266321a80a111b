"""Runs a case for several rounds, so that a little code meets many values."""

from generator.model import World, braced


def declare_case(world: World, body: list[str], rounds: int, may_panic: bool = False) -> list[str]:
    """Gives the statements that run it. A watched actor confines a panic to its round."""
    name = world.unique("case")
    world.declare(braced(f"@noinline fn {name}(round: Int)", body))
    if not may_panic:
        return [f"for round in 0..{rounds} {{ {name}(round) }}"]
    trial = world.unique("Trial")
    behaviour = f"be run(round: Int) -> Int {{ {name}(round); 0 }}"
    world.declare([f"actor {trial}: Attempt {{ {behaviour} }}"])
    lines = [f"for round in 0..{rounds} {{ attempt(spawn {trial}(), round) }}"]
    # Only a panic that ends the process tells its place. It would cut a larger program short.
    if world.size == 1 and world.chance(0.25):
        world.may_panic = True
        lines.append(f"for round in {rounds}..{2 * rounds} {{ {name}(round) }}")
    return lines
