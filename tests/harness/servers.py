"""Runs a server on loopback for as long as a test or a benchmark needs it."""

import os
import re
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import TracebackType

from harness import Failure, process

HOST = "127.0.0.1"
PATIENCE_SECONDS = 60.0


def free_port() -> int:
    """For a server that cannot choose one and say which."""
    with socket.create_server((HOST, 0)) as listener:
        port: int = listener.getsockname()[1]
        return port


def wait_until(is_so: Callable[[], bool], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_so():
        if time.monotonic() > deadline:
            raise Failure(f"it never happened that {what}")
        time.sleep(0.01)


class Server:
    """Is ready once it prints `ready`, whose group is its port unless `port` is given."""

    def __init__(
        self,
        command: Sequence[str | Path],
        variables: Mapping[str, str] | None = None,
        ready: str = r"listening on 127\.0\.0\.1:(\d+)\n",
        port: int | None = None,
    ) -> None:
        self.child = subprocess.Popen(
            command,
            env=process.environment(variables or {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
        )
        try:
            announcement = self._read_until(ready)
        except Failure:
            self.close()
            raise
        self.port = port or int(announcement[1])

    def _read_until(self, pattern: str) -> re.Match[str]:
        assert self.child.stdout
        output, said = self.child.stdout.fileno(), ""
        while not (found := re.search(pattern, said)):
            is_readable = process.is_readable_within(output, PATIENCE_SECONDS)
            more = os.read(output, 4096) if is_readable else b""
            if not more:
                raise Failure(f"the server did not start; it printed {said!r}")
            said += more.decode(errors="replace")
        return found

    def __enter__(self) -> "Server":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.close()

    def close(self) -> None:
        self.child.kill()
        self.child.communicate()

    def stop(self) -> int:
        """Asks it to end, and gives its status."""
        self.child.send_signal(signal.SIGTERM)
        return self.child.wait(PATIENCE_SECONDS)

    def connect(self) -> socket.socket:
        return socket.create_connection((HOST, self.port), PATIENCE_SECONDS)

    def url(self, path: str = "/") -> str:
        return f"http://{HOST}:{self.port}{path}"

    @property
    def descriptors(self) -> int:
        return len(os.listdir(f"/proc/{self.child.pid}/fd"))

    @property
    def peak_bytes(self) -> int:
        status = Path(f"/proc/{self.child.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024

    @property
    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.child.pid}/stat").read_text().rpartition(")")[2].split()
        user, system = fields[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
