"""Writes random programs, compares their builds, and shrinks those on which the builds differ.

Every program is well typed, ends, never panics, and prints the same on every run. No array is ever
empty, so an index can always be brought into range, and whatever could double in size is clipped.
"""
