"""The parts of bench/run.py."""

MEGABYTE = 2**20
# A child's peak is never below this interpreter's own, so small peaks cannot be told apart.
MEMORY_FLOOR = 32 * MEGABYTE
