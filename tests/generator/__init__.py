"""Writes random programs, compares their builds, and shrinks those on which the builds differ.

Every program is well typed, ends, and prints the same on every run. Nearly all its cost is the C
compilers' time, so a program is short, and runs its code for several rounds on different values.
"""
