"""Runs a command to its end, and measures it."""

import os
import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from harness import Failure

DEFAULT_LIMIT_SECONDS = 180.0


class Hang(Failure):
    def __init__(self, message: str, stderr: str) -> None:
        super().__init__(message)
        self.stderr = stderr


@dataclass(frozen=True)
class Finished:
    status: int  # negative for a signal
    stdout: str
    stderr: str
    peak_bytes: int  # never below this interpreter's own, which the child starts with
    user_seconds: float
    system_seconds: float
    wall_seconds: float

    def expect_status(self, status: int) -> "Finished":
        if self.status != status:
            said = "\n".join(self.stderr.splitlines()[:20])
            raise Failure(f"the status is {self.status}, not {status}\n{said}".rstrip())
        return self


def environment(overrides: Mapping[str, str]) -> dict[str, str]:
    """The caller's own WITHY_ variables would change what is tested, so they are left out."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("WITHY_")}
    return {**inherited, **overrides}


def is_readable_within(descriptor: int, seconds: float) -> bool:
    """Not `select.select`, since another test may have thousands of sockets open."""
    poll = select.poll()
    poll.register(descriptor, select.POLLIN)
    return bool(poll.poll(seconds * 1000))


def _ends_within(pid: int, seconds: float) -> bool:
    handle = os.pidfd_open(pid)
    try:
        return is_readable_within(handle, seconds)
    finally:
        os.close(handle)


def _text_of(capture: IO[bytes]) -> str:
    capture.seek(0)
    return capture.read().decode(errors="replace")


def run(
    command: Sequence[str | Path],
    folder: Path,
    variables: Mapping[str, str] | None = None,
    stdin: str = "",
    limit_seconds: float = DEFAULT_LIMIT_SECONDS,
) -> Finished:
    with (
        tempfile.TemporaryFile() as feed,
        tempfile.TemporaryFile() as stdout,
        tempfile.TemporaryFile() as stderr,
    ):
        feed.write(stdin.encode())
        feed.seek(0)
        started = time.monotonic()
        child = subprocess.Popen(
            command,
            cwd=folder,
            env=environment(variables or {}),
            stdin=feed,
            stdout=stdout,
            stderr=stderr,
            start_new_session=True,
        )
        has_ended = False
        try:
            has_ended = _ends_within(child.pid, limit_seconds)
        finally:
            if not has_ended:
                os.killpg(child.pid, signal.SIGKILL)
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
        if not has_ended:
            message = f"{Path(command[0]).name} had not ended after {limit_seconds:.0f} s"
            raise Hang(message, _text_of(stderr))
        return Finished(
            status=child.returncode,
            stdout=_text_of(stdout),
            stderr=_text_of(stderr),
            peak_bytes=usage.ru_maxrss * 1024,
            user_seconds=usage.ru_utime,
            system_seconds=usage.ru_stime,
            wall_seconds=time.monotonic() - started,
        )
