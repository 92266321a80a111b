"""Every Withy example in the README and the manual is held to its marks, or else checked."""

import re
import unittest
from pathlib import Path

from harness import ROOT, Failure, fences, marks, programs, proofs
from harness.command import CommandTest

DOCS = ROOT / "docs"
# The pages of errors have wrong examples, and explain_test.py has them.
PAGES = [ROOT / "README.md", *sorted(set(DOCS.rglob("*.md")) - set(DOCS.glob("errors/*")))]


class ExamplesTest(CommandTest):
    """One for each page."""

    page: Path

    def id(self) -> str:
        return f"{__name__}.{self.page.relative_to(ROOT)}"

    def check_example(self, fence: fences.Fence) -> None:
        preamble = "// verify\n" if self.page.name == "proofs.md" else ""
        path = self.write(fence.file_name or "example.wy", (preamble + fence.text).encode())
        expected = marks.read(path)
        if expected.verifies:
            proofs.check(self.executable, path)
        if expected.output or expected.panics or expected.errors:
            toolchain = programs.Toolchain(self.executable, self.build / "test-cache")
            programs.check(toolchain, path, [programs.PLAIN])
        else:
            self.withy("check", str(path)).expect_status(0)

    def check_page(self) -> None:
        for fence in fences.read(self.page.read_text()):
            with self.subTest(line=fence.line):
                if not fence.language:
                    raise Failure(f"the fence on line {fence.line} does not name its language")
                if fence.language == "withy":
                    try:
                        self.check_example(fence)
                    except Failure as failure:
                        raise Failure(f"the example on line {fence.line}: {failure}") from None


def links_of(page: Path) -> list[tuple[Path, str]]:
    """The file and the anchor of each link inside the project."""
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "code", page.read_text())
    return [
        ((page.parent / name).resolve() if name else page, anchor)
        for name, anchor in re.findall(r"\]\(([^#:)]*)#?([^:)]*)\)", prose)
    ]


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


class LinksTest(unittest.TestCase):
    def test_every_link_leads_somewhere(self) -> None:
        broken = [
            f"{page.name}: {target.name}#{anchor}"
            for page in PAGES
            for target, anchor in links_of(page)
            if not target.exists() or (anchor and anchor not in anchors_of(target))
        ]
        self.assertEqual(broken, [])

    def test_every_page_is_in_an_index(self) -> None:
        indexes = [DOCS / "README.md", DOCS / "library.md"]
        listed = {target for index in indexes for target, _ in links_of(index)}
        self.assertEqual(set(PAGES) - listed - {ROOT / "README.md", indexes[0]}, set())


def load_tests(
    _loader: unittest.TestLoader, tests: unittest.TestSuite, _pattern: str | None
) -> unittest.TestSuite:
    for page in PAGES:
        test = ExamplesTest("check_page")
        test.page = page
        tests.addTest(test)
    return tests
