"""How the command finds the C compiler, and when it spares itself the call."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import process
from harness.command import HELLO, CommandTest


class CompilerTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("a.wy", HELLO)

    def run_with(self, compiler: str) -> process.Finished:
        return self.withy("run", "a.wy", variables={"CC": compiler})

    def test_cc_may_have_several_words(self) -> None:
        self.write_script("my tools/wrap", 'echo "$1" > first; shift; exec "$@"')
        self.assert_prints(self.run_with("'my tools/wrap' $HOME  cc"), "hello\n")
        self.assertEqual((self.folder / "first").read_text(), "$HOME\n")

    def test_cc_may_be_a_path_with_spaces(self) -> None:
        compiler = self.write_script("my tools/cc", 'exec cc "$@"')
        self.assert_prints(self.run_with(str(compiler)), "hello\n")

    def test_cc_names_a_missing_compiler(self) -> None:
        self.assert_one_error(self.run_with("absent-cc -m64"), "C compiler `absent-cc`")

    def test_no_compiler_on_the_path(self) -> None:
        ran = self.withy("run", "a.wy", variables={"CC": "", "PATH": str(self.folder)})
        self.assert_one_error(ran, "C compiler")

    def test_its_warnings_are_not_shown(self) -> None:
        compiler = self.write_script("noisy", 'echo noise; echo noise >&2; exec cc "$@"')
        self.assert_prints(self.run_with(str(compiler)), "hello\n")

    def test_its_errors_go_to_a_log(self) -> None:
        ran = self.run_with(str(self.write_script("broken", "echo grumble >&2; exit 1")))
        self.assert_one_error(ran, "internal error")
        self.assertNotIn("grumble", ran.stderr)
        log = Path(re.findall(r"`([^`]+\.log)`", ran.stderr)[0])
        self.assertEqual(log.read_text(), "grumble\n")


class CacheTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("a.wy", HELLO)
        self.calls = self.write("calls", "")
        self.compiler = self.write_script("counting-cc", 'echo >> calls; exec cc "$@"')

    def counted(self, *words: str) -> process.Finished:
        return self.withy(*words, variables={"CC": str(self.compiler)}).expect_status(0)

    def assert_compilations(self, count: int) -> None:
        self.assertEqual(len(self.calls.read_text()), count)

    def entries(self, folder: Path) -> list[Path]:
        return [path for path in folder.iterdir() if path.is_file()]

    def test_the_same_program_is_compiled_once(self) -> None:
        self.counted("run", "a.wy")
        self.assert_prints(self.counted("run", "a.wy"), "hello\n")
        self.counted("build", "a.wy")
        self.assert_compilations(1)

    def test_a_changed_import_is_seen(self) -> None:
        self.write("a.wy", "import answer\nfn main() { print(answer.get()) }\n")
        for answer in (1, 2, 1):
            self.write("answer.wy", f"pub fn get() -> Int {{ {answer} }}\n")
            self.assert_prints(self.counted("run", "a.wy"), f"{answer}\n")
        self.assert_compilations(2)

    def test_changed_flags_and_compilers_are_seen(self) -> None:
        self.counted("run", "a.wy")
        self.counted("run", "a.wy", "--sanitize=address")
        self.write_script("counting-cc", 'echo >> calls; exec cc -DNEWER "$@"')
        self.counted("run", "a.wy")
        self.assert_compilations(3)

    def test_warnings_are_repeated(self) -> None:
        self.write("a.wy", 'fn main() {\n  let spare = 1\n  print("hello")\n}\n')
        for _ in range(2):
            self.assertIn("a.wy:2:7: warning: ", self.counted("run", "a.wy").stderr)
        self.assert_compilations(1)

    def test_concurrent_runs_leave_one_entry(self) -> None:
        with ThreadPoolExecutor(4) as pool:
            for ran in pool.map(lambda _: self.withy("run", "a.wy"), range(4)):
                self.assert_prints(ran, "hello\n")
        self.assertEqual(len(self.entries(self.cache)), 1)

    def test_an_emptied_entry_is_rebuilt(self) -> None:
        self.counted("run", "a.wy")
        self.entries(self.cache)[0].write_bytes(b"")
        self.assert_prints(self.counted("run", "a.wy"), "hello\n")

    def test_the_least_recently_used_entries_go(self) -> None:
        entries = [self.write(f"cache/withy/{digit * 32}", b"") for digit in "1234"]
        for age, entry in enumerate(entries):
            os.truncate(entry, 100 << 20)
            os.utime(entry, (1000 - age, 1000 - age))
        self.counted("run", "a.wy")
        self.assertEqual([entry.exists() for entry in entries], [True, True, False, False])

    def test_a_cache_that_cannot_be_made_is_done_without(self) -> None:
        temporaries = self.folder / "temporaries"
        temporaries.mkdir()
        variables = {"XDG_CACHE_HOME": str(self.calls), "TMPDIR": str(temporaries)}
        self.assert_prints(self.withy("run", "a.wy", variables=variables), "hello\n")
        self.assertEqual(list(temporaries.iterdir()), [])
