"""Loads each example server and its peer in turns, with the client on the same machine."""

import csv
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from harness import ROOT, Failure, process
from harness.servers import HOST, Server, free_port
from runner.workloads import Workload, build_withy, output_folder

WORKLOADS = [Workload(ROOT / "examples/kv_server.wy"), Workload(ROOT / "examples/http_server.wy")]

COMMANDS = ("SET", "GET", "INCR")
KEYS = 100_000
WRK_SECONDS = 2


@dataclass(frozen=True)
class Served:
    requests: int
    seconds: float


Load = Callable[[Server], Served]


@dataclass
class Figures:
    rates: list[float] = field(default_factory=list)
    cpu_per_request: list[float] = field(default_factory=list)
    peaks: list[int] = field(default_factory=list)  # after each round

    def add_round(self, server: Server, load: Load) -> None:
        cpu_before = server.cpu_seconds
        served = load(server)
        self.rates.append(served.requests / served.seconds)
        self.cpu_per_request.append((server.cpu_seconds - cpu_before) / served.requests)
        self.peaks.append(server.peak_bytes)


@dataclass(frozen=True)
class Trial:
    load: str
    withy: Figures
    peer: Figures

    @property
    def ratio(self) -> float:
        return max(self.withy.rates) / max(self.peer.rates)


@dataclass(frozen=True)
class Comparison:
    name: str
    peer: str
    trials: list[Trial]


def _redis_benchmark(requests: int, depth: int, server: Server) -> Served:
    place = ["-h", HOST, "-p", str(server.port)]
    size = ["-n", str(requests), "-P", str(depth), "-r", str(KEYS)]
    ran = process.run(["redis-benchmark", *place, *size, "-t", ",".join(COMMANDS), "--csv"], ROOT)
    rows = csv.DictReader(ran.expect_status(0).stdout.splitlines())
    rates = {row["test"]: float(row["rps"]) for row in rows}
    return Served(requests * len(COMMANDS), sum(requests / rates[name] for name in COMMANDS))


def _wrk(connections: int, server: Server) -> Served:
    options = ["-t1", f"-c{connections}", f"-d{WRK_SECONDS}s"]
    report = process.run(["wrk", *options, server.url()], ROOT).expect_status(0).stdout
    found = re.search(r"(\d+) requests in .*Requests/sec: *([\d.]+)", report, re.DOTALL)
    if not found or re.search("Socket errors|Non-2xx", report):
        raise Failure(f"wrk met errors:\n{report}")
    return Served(int(found[1]), int(found[1]) / float(found[2]))


def _start_redis(build: Path) -> Server:
    port = free_port()
    options = ["--bind", HOST, "--port", str(port), "--save", "", "--dir", str(build)]
    return Server(["redis-server", *options], ready="Ready to accept", port=port)


def _start_go(build: Path) -> Server:
    executable = output_folder(build) / "http_server_go"
    cache = {"GOCACHE": str(output_folder(build) / "go-cache")}
    source = ROOT / "bench/servers/http_server.go"
    process.run(["go", "build", "-o", executable, source], ROOT, cache).expect_status(0)
    return Server([executable])


PEERS = {"kv_server": ("redis-server", _start_redis), "http_server": ("Go", _start_go)}
LOADS: dict[str, dict[str, Load]] = {
    "kv_server": {
        "50 connections": partial(_redis_benchmark, 100_000, 1),
        "50, pipelines of 16": partial(_redis_benchmark, 800_000, 16),
    },
    "http_server": {"50 connections": partial(_wrk, 50), "900 connections": partial(_wrk, 900)},
}


def compare(workload: Workload, build: Path, rounds: int) -> Comparison:
    executable = build_withy(workload, build)
    peer_name, start_peer = PEERS[workload.name]
    trials = []
    for label, load in LOADS[workload.name].items():
        trial = Trial(label, Figures(), Figures())
        with Server([executable, "0"]) as withy, start_peer(build) as peer:
            for _ in range(rounds):
                trial.withy.add_round(withy, load)
                trial.peer.add_round(peer, load)
        trials.append(trial)
    return Comparison(workload.name, peer_name, trials)
