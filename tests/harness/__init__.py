"""What the test runner, the command's tests and the benchmarks share."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class Failure(Exception):
    """A test's expectation was not met."""
