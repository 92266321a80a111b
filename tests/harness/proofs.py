"""Verifies a Withy program, and holds the verdicts to its marks."""

import json
import tempfile
from pathlib import Path
from typing import Any

from harness import ROOT, Failure, marks, process

FOLDER = ROOT / "tests/programs/verify"

Obligation = dict[str, Any]  # as `withy verify --json` prints it


def obligations_of(ran: process.Finished) -> list[Obligation]:
    """Also checks that the status agrees with the verdicts."""
    if not ran.stdout:
        raise Failure(f"there is no report, and the status is {ran.status}\n{ran.stderr[:2000]}")
    obligations: list[Obligation] = json.loads(ran.stdout)["obligations"]
    ran.expect_status(0 if all(item["verdict"] == "proved" for item in obligations) else 1)
    return obligations


def _check_mark(mark: marks.FailedProof, own: list[Obligation]) -> None:
    on_line = [item for item in own if item["line"] == mark.line]
    seen = {item["verdict"] for item in on_line if item["kind"] == mark.kind}
    failed = seen - {"proved"}
    is_met = {
        "refuted": "refuted" in failed,
        "unproved": failed == {"unproved"},
        "not-proved": bool(failed),
    }
    if not is_met[mark.verdict]:
        actual = " and ".join(sorted(seen)) or "absent"
        raise Failure(f"the {mark.kind} on line {mark.line} is {actual}, not {mark.verdict}")


def check_verdicts(path: Path, obligations: list[Obligation]) -> None:
    if not obligations:
        raise Failure("the program has nothing to prove")
    expected = marks.read(path).failed_proofs
    own = [item for item in obligations if Path(item["file"]).name == path.name]
    for mark in expected:
        _check_mark(mark, own)
    marked_lines = {mark.line for mark in expected}
    for item in obligations:
        where = f"{item['label']} on line {item['line']}"
        if item["verdict"] == "refuted" and "counterexample" not in item:
            raise Failure(f"{where} is refuted, but has no counterexample")
        if item["verdict"] != "proved" and not (item in own and item["line"] in marked_lines):
            raise Failure(f"{where} is {item['verdict']}\n{json.dumps(item, indent=2)}")


def check(withy: Path, path: Path) -> None:
    """The cache starts empty, so that the solver is really asked."""
    with tempfile.TemporaryDirectory(prefix="withy-test-") as folder:
        variables = {"WITHY_VERIFY_IR": "1", "XDG_CACHE_HOME": folder}
        ran = process.run([withy, "verify", "--json", path], Path(folder), variables)
    # A sanitizer reports leaks after the verdicts, and with the status of a failed proof.
    if "Sanitizer" in ran.stderr or "runtime error:" in ran.stderr:
        raise Failure(ran.stderr[:4000])
    check_verdicts(path, obligations_of(ran))
