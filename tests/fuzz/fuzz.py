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
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LONGEST_INPUT = 4096
HANG_SECONDS = 20
STACK_BYTES = 512 << 20  # as the command gives the compiler


def programs() -> Iterator[bytes]:
    for folder in ("tests/programs", "tests/command", "examples", "bench/workloads"):
        yield from (path.read_bytes() for path in (ROOT / folder).rglob("*.wy"))
    for page in (ROOT / "docs").rglob("*.md"):
        yield from re.findall(rb"^```withy\n(.*?)^```", page.read_bytes(), re.M | re.S)


def documents() -> Iterator[bytes]:
    """The raw strings of the tests of `std.json`, good and bad, and the project's JSON files."""
    for path in (ROOT / "tests/programs/std").glob("json*.wy"):
        yield from re.findall(rb'r#"(.*?)"#', path.read_bytes(), re.S)
    yield from (path.read_bytes() for path in (ROOT / "editors").rglob("*.json"))


def streams() -> Iterator[bytes]:
    for body in documents():
        yield b"Content-Length: %d\r\nContent-Type: text/json\r\n\r\n%s" % (len(body), body) * 2


SEEDS: dict[str, Callable[[], Iterator[bytes]]] = {
    "source": programs,
    "format": programs,
    "json": documents,
    "frames": streams,
}


# libFuzzer's own way to choose the next input costs more than a formatting. The prelude makes most
# of the checker's counters wrap round, so only a new edge is news. And after two mutations few
# programs still have their types right.
TUNING = {
    "source": ["-entropic=0", "-use_counters=0", "-mutate_depth=2"],
    "format": ["-entropic=0", "-mutate_depth=10"],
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
    parser.add_argument("name", choices=SEEDS)
    parser.add_argument("inputs", nargs="*", help="files to try, in place of a search")
    parser.add_argument("--seconds", type=int, default=60, help="how long to search")
    parser.add_argument("--longest", type=int, default=LONGEST_INPUT, help="in bytes, of an input")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    options = parser.parse_args()
    build = options.build.resolve()
    fuzzer = build_fuzzer(build, options.name)
    corpus = build / "fuzz/corpus" / options.name
    sow(corpus, SEEDS[options.name](), options.longest)
    _, ceiling = resource.getrlimit(resource.RLIMIT_STACK)
    resource.setrlimit(resource.RLIMIT_STACK, (STACK_BYTES, ceiling))
    flags = [
        f"-max_total_time={options.seconds}",
        f"-max_len={options.longest}",
        f"-timeout={HANG_SECONDS}",
        f"-artifact_prefix={build}/fuzz/{options.name}-",
        "-print_final_stats=1",
        *TUNING.get(options.name, []),
    ]
    if not options.inputs:
        os.environ["ASAN_OPTIONS"] = ASAN_SEARCH
    os.execv(fuzzer, [str(fuzzer), *flags, *(options.inputs or [str(corpus)])])


if __name__ == "__main__":
    sys.exit(main())
