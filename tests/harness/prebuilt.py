"""Programs that several command tests run, each built once."""

import tempfile
import threading
from functools import cache
from pathlib import Path

from harness import ROOT, process

_lock = threading.Lock()


@cache
def _scratch() -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(prefix="withy-prebuilt-")


@cache
def _build(withy: Path, source: str, flags: tuple[str, ...]) -> Path:
    folder = Path(tempfile.mkdtemp(dir=_scratch().name))
    # They run briefly, so optimising them would be most of the time.
    compiler = folder / "quick-cc"
    compiler.write_text('#!/bin/sh\nexec cc "$@" -O0\n')
    compiler.chmod(0o755)
    executable = folder / Path(source).stem
    variables = {"XDG_CACHE_HOME": str(folder), "CC": str(compiler)}
    built = process.run([withy, "build", *flags, source, "-o", executable], ROOT, variables)
    built.expect_status(0)
    return executable


def executable_of(withy: Path, source: str, *flags: str) -> Path:
    """`source` is relative to the project's root."""
    with _lock:
        return _build(withy, source, flags)
