"""Stands in for z3, as `fake_solver.py REAL_Z3 LOG`.

It logs each script, and passes it on. If the script contains FAKE_SOLVER_VICTIM, it does what
FAKE_SOLVER_FAULT says instead.
"""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path


def install(folder: Path) -> dict[str, str]:
    """Gives the variables that put it first on the PATH."""
    script = folder / "fake-solver/z3"
    script.parent.mkdir()
    words = [sys.executable, "-S", __file__, str(shutil.which("z3")), str(folder / "solver.log")]
    script.write_text(f"#!/bin/sh\nexec {shlex.join(words)}\n")
    script.chmod(0o755)
    return {"PATH": f"{script.parent}:{os.environ['PATH']}"}


def take_scripts(folder: Path) -> list[str]:
    """Those that it was given since the last call."""
    log = folder / "solver.log"
    lines = log.read_text().splitlines() if log.exists() else []
    log.unlink(missing_ok=True)
    return [json.loads(line) for line in lines]


def _misbehave(fault: str, questions: int) -> str:
    """Where it answers at all it says `unsat`, to tempt the verifier."""
    answers = "unsat\n" * questions
    if fault in ("crash", "exit", "hang"):
        print(answers, end="", flush=True)
    if fault == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    elif fault == "exit":
        sys.exit(0)
    elif fault == "hang":
        signal.pause()
    return {
        "lie": answers,
        "error-first": f'(error "line 1: no such sort")\n{answers}',
        "error-last": f'{answers}(error "out of memory")\n',
        "junk": f"{answers}unsatisfying )(\n",
        "binary": f"{answers}\0\n",
        "too-few": answers.removeprefix("unsat\n"),
        "too-many": f"{answers}unsat\n",
    }[fault]


def _serve(real: str, log: str) -> None:
    fault = os.environ.get("FAKE_SOLVER_FAULT")
    script = ""
    for line in sys.stdin:
        if not line.startswith("(echo "):
            script += line
            continue
        with open(log, "ab", buffering=0) as file:
            file.write(f"{json.dumps(script)}\n".encode())
        if fault and os.environ.get("FAKE_SOLVER_VICTIM", "") in script:
            output = _misbehave(fault, script.count("(check-sat"))
        else:
            ran = subprocess.run([real, "-in"], input=script, capture_output=True, text=True)
            output = ran.stdout
        print(output + line.split('"')[1], flush=True)
        script = ""


if __name__ == "__main__":
    _serve(*sys.argv[1:])
