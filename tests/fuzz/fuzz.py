#!/usr/bin/env python3
"""Builds one fuzzer and runs it for a while, or on the inputs that are named."""

import argparse
import hashlib
import os
import re
import resource
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HANG_SECONDS = 20
STACK_BYTES = 512 << 20  # as the command gives the compiler


def programs() -> Iterator[bytes]:
    for folder in ("tests/programs", "tests/command", "examples", "bench/workloads"):
        yield from (path.read_bytes() for path in (ROOT / folder).rglob("*.wy"))
    for page in (ROOT / "docs").rglob("*.md"):
        yield from re.findall(rb"^```withy\n(.*?)^```", page.read_bytes(), re.M | re.S)


def declarations() -> Iterator[bytes]:
    for program in programs():
        yield from re.split(rb"\n\n(?=\S)", program)


def documents() -> Iterator[bytes]:
    """The raw strings of the tests of `std.json`, good and bad, and the project's JSON files."""
    for path in (ROOT / "tests/programs/std").glob("json*.wy"):
        yield from re.findall(rb'r#"(.*?)"#', path.read_bytes(), re.S)
    yield from (path.read_bytes() for path in (ROOT / "editors").rglob("*.json"))


def streams() -> Iterator[bytes]:
    for body in documents():
        yield b"Content-Length: %d\r\nContent-Type: text/json\r\n\r\n%s" % (len(body), body) * 2


@dataclass(frozen=True)
class Fuzzer:
    seeds: Callable[[], Iterator[bytes]]
    longest: int = 4096  # bytes of an input
    flags: tuple[str, ...] = ()


# libFuzzer's entropic choice of the next input costs more than a formatting. Counts of edges mostly
# reward length, and the prelude makes the checker's wrap round.
BY_EDGES = ("-entropic=0", "-use_counters=0")
FUZZERS = {
    # After two mutations, few programs still have their types right.
    "source": Fuzzer(programs, flags=(*BY_EDGES, "-mutate_depth=2")),
    "format": Fuzzer(declarations, longest=512, flags=(*BY_EDGES, "-mutate_depth=10")),
    "json": Fuzzer(documents),
    "frames": Fuzzer(streams),
}
# Memory that is soon used again need not be faulted in, and a replay can show who allocated it.
ASAN_SEARCH = "quarantine_size_mb=32:allocator_release_to_os_interval_ms=-1:malloc_context_size=2"


def build_fuzzer(build: Path, name: str) -> Path:
    folder = build / "fuzz"
    settings = [
        "-DCMAKE_C_COMPILER=clang",
        "-DWITHY_SANITIZE=address,undefined,fuzzer-no-link",
        f"-DWITHY_FUZZ_COMMAND={build / 'withy'}",
    ]
    configure = ["cmake", "-S", str(ROOT), "-B", str(folder), "-G", "Ninja", "--log-level=WARNING"]
    subprocess.run(configure + settings, check=True)
    subprocess.run(["cmake", "--build", folder, "--target", f"{name}_fuzzer"], check=True)
    return folder / f"tests/fuzz/{name}_fuzzer"


def sow(corpus: Path, seeds: Iterator[bytes], longest: int) -> None:
    corpus.mkdir(parents=True, exist_ok=True)
    for seed in seeds:
        if len(seed) <= longest:
            (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=FUZZERS)
    parser.add_argument("inputs", nargs="*", help="files to try, in place of a search")
    parser.add_argument("--seconds", type=int, default=60, help="how long to search")
    parser.add_argument("--longest", type=int, help="in bytes, of an input")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    options = parser.parse_args()
    build = options.build.resolve()
    fuzzer = FUZZERS[options.name]
    longest = options.longest or fuzzer.longest
    program = build_fuzzer(build, options.name)
    corpus = build / "fuzz/corpus" / options.name
    sow(corpus, fuzzer.seeds(), longest)
    _, ceiling = resource.getrlimit(resource.RLIMIT_STACK)
    resource.setrlimit(resource.RLIMIT_STACK, (STACK_BYTES, ceiling))
    flags = [
        f"-max_total_time={options.seconds}",
        f"-timeout={HANG_SECONDS}",
        f"-artifact_prefix={build}/fuzz/{options.name}-",
        "-print_final_stats=1",
        *fuzzer.flags,
    ]
    if not options.inputs:
        flags.append(f"-max_len={longest}")
        os.environ["ASAN_OPTIONS"] = ASAN_SEARCH
    os.execv(program, [str(program), *flags, *(options.inputs or [str(corpus)])])


if __name__ == "__main__":
    sys.exit(main())
