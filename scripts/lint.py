#!/usr/bin/env python3
"""Runs every formatter and linter on the tracked files, or on those under the given paths."""

import argparse
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# These tests are about how their text is laid out, or do not parse.
UNFORMATTED = (
    "tests/command/format/",
    "tests/programs/core/newline_rules.wy",
    "tests/programs/core/source_bom_crlf_tabs.wy",
    "tests/programs/errors/syntax_",
    "tests/programs/syntax/",
)


def tracked_files(places: list[str]) -> list[Path]:
    listing = subprocess.check_output(["git", "ls-files", "-z", "--", *places], cwd=ROOT, text=True)
    return [Path(name) for name in listing.split("\0") if (ROOT / name).is_file()]


def is_shell_script(path: Path) -> bool:
    with (ROOT / path).open("rb") as file:
        first_line = file.readline().rstrip()
    return first_line.startswith(b"#!") and first_line.endswith(b"sh")


def tidy_commands(build: Path, files: list[Path]) -> list[list[str]]:
    """Some sources are built several ways, and clang-tidy would look at each way in turn."""
    entries = json.loads((build / "compile_commands.json").read_text())
    by_file = {Path(entry["file"]): entry for entry in reversed(entries)}
    folder = build / "lint"
    folder.mkdir(exist_ok=True)
    (folder / "compile_commands.json").write_text(json.dumps(list(by_file.values())))
    built = [file for file in files if ROOT / file in by_file]
    return [["clang-tidy", "--quiet", f"-p={folder}", str(file)] for file in built]


def commands_for(build: Path, files: list[Path]) -> list[list[str]]:
    python = [file for file in files if file.suffix == ".py"]
    withy = [f for f in files if f.suffix == ".wy" and not str(f).startswith(UNFORMATTED)]
    # Two scripts may share a name, so mypy gets one top folder at a time.
    tops = sorted({file.parts[0] for file in python})
    tools = [
        (["clang-format", "--dry-run", "--Werror"], [f for f in files if f.suffix in (".c", ".h")]),
        ([str(build / "withy"), "fmt", "--check"], withy),
        (["shellcheck"], [file for file in files if is_shell_script(file)]),
        (["flake8"], python),
        *((["mypy", f"--cache-dir={build}/lint/mypy/{top}"], [Path(top)]) for top in tops),
    ]
    whole = [command + [str(file) for file in inputs] for command, inputs in tools if inputs]
    return whole + tidy_commands(build, files)


def is_clean(command: list[str]) -> bool:
    ran = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, errors="replace")
    if ran.returncode != 0:
        print(f"{command[0]} complains:\n{ran.stdout}{ran.stderr}", flush=True)
    return ran.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("places", nargs="*", help="files or folders, from the repository's root")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    options = parser.parse_args()
    # The analyzer chases pointers through much memory, and is a tenth faster on huge pages.
    os.environ["GLIBC_TUNABLES"] = "glibc.malloc.hugetlb=1"
    commands = commands_for(options.build.resolve(), tracked_files(options.places))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(is_clean, commands))
    print(f"lint: {sum(results)} of {len(results)} checks are clean")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
