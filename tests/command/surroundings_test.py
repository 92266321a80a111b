"""Programs among pipes, terminals, full disks, odd names and few descriptors."""

import os
import pty
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import IO

from harness import prebuilt, process
from harness.command import CommandTest

PATIENCE_SECONDS = 60


class SurroundingsTest(CommandTest):
    def program(self, *flags: str) -> Path:
        source = "tests/command/programs/surroundings.wy"
        return prebuilt.executable_of(self.executable, source, *flags)

    def script(self, text: str) -> process.Finished:
        """In `text`, $P is the program."""
        return process.run(["sh", "-c", text], self.folder, {"P": str(self.program())})

    @contextmanager
    def started(
        self,
        *words: str | Path,
        threads: int = 2,
        stdin: int = subprocess.PIPE,
        stdout: int = subprocess.PIPE,
    ) -> Iterator["subprocess.Popen[bytes]"]:
        variables = process.environment({"WITHY_THREADS": str(threads)})
        with subprocess.Popen(
            words, 0, None, stdin, stdout, subprocess.PIPE, cwd=self.folder, env=variables
        ) as child:
            try:
                yield child
            finally:
                child.kill()

    def assert_hears(self, pipe: IO[bytes] | None, expected: bytes) -> None:
        assert pipe
        heard = b""
        while len(heard) < len(expected):
            is_readable = process.is_readable_within(pipe.fileno(), PATIENCE_SECONDS)
            if not is_readable or not (more := pipe.read(len(expected) - len(heard))):
                break
            heard += more
        self.assertEqual(heard, expected)

    def assert_ends_with(self, child: "subprocess.Popen[bytes]", feed: bytes, out: bytes) -> None:
        said = child.communicate(feed, PATIENCE_SECONDS)
        self.assertEqual((*said, child.returncode), (out, b"", 0))


class StandardStreamsTest(SurroundingsTest):
    def test_a_closed_pipe_ends_the_program_quietly_with_its_files_flushed(self) -> None:
        self.assert_prints(self.script("$P leave f pipe | head -1; cat f"), "more\nkept")

    def test_a_full_disk_is_an_error_that_the_program_gets(self) -> None:
        ran = self.script("echo a | $P cat > /dev/full")
        self.assert_one_error(ran, "cat: cannot write to standard output: No space left")

    def test_it_gets_the_error_of_a_flush_that_came_while_it_waited(self) -> None:
        ran = self.script("(echo a; sleep 0.5) | $P cat > /dev/full")
        self.assert_one_error(ran, "cat: cannot write to standard output: No space left")

    def test_input_that_cannot_be_read_is_an_error(self) -> None:
        self.assert_one_error(self.script("$P lengths < ."), "standard input: Is a directory")
        self.assert_one_error(self.script("$P lengths <&-"), "standard input: Bad file")

    def test_output_and_errors_stay_in_order(self) -> None:
        self.assert_prints(self.script("$P order 2>&1"), "abc\n")

    def test_a_file_never_takes_the_place_of_a_missing_stream(self) -> None:
        self.assert_prints(self.script("$P print-beside f 2>&-; cat f"), "")

    def test_a_huge_line_is_read_whole(self) -> None:
        ran = self.script("{ head -c 40000000 /dev/zero; printf '\\r\\nab'; } | $P lengths")
        self.assert_prints(ran, "40000000\n2\n")

    def test_an_endless_line_is_an_error(self) -> None:
        ran = self.script("WITHY_HEAP_MAX=16M $P lengths < /dev/zero")
        self.assert_one_error(ran, "cannot read standard input: Cannot allocate memory")

    def test_a_prompt_is_seen_before_the_wait(self) -> None:
        with self.started(self.program(), "prompt") as child:
            self.assert_hears(child.stdout, b"name? ")
            self.assert_ends_with(child, b"ada\n", b'Some("ada")\n')

    def test_a_terminal_is_known(self) -> None:
        ours, theirs = pty.openpty()
        with open(ours), open(theirs):
            with self.started(self.program(), "terminals", stdin=theirs) as child:
                self.assert_hears(child.stdout, b"(true, false)\n")

    def test_pipes_that_do_not_block_lose_nothing(self) -> None:
        (stdin, feed), (drain, stdout) = os.pipe(), os.pipe()
        os.set_blocking(stdin, False)
        os.set_blocking(stdout, False)
        data = self.write("data", bytes(range(251)) * 8000)
        with (
            self.started(self.program(), "cat", stdin=stdin, stdout=stdout) as child,
            self.started("cat", data, stdout=feed),
            open(drain, "rb", buffering=0) as output,
        ):
            for end in (stdin, feed, stdout):
                os.close(end)
            heard = bytearray()
            while more := output.read(1000):
                heard += more
                if len(heard) % 100_000 < 1000:
                    # Stopping cuts short a write that is under way.
                    child.send_signal(signal.SIGSTOP)
                    child.send_signal(signal.SIGCONT)
            self.assertEqual(child.wait(PATIENCE_SECONDS), 0)
        self.assertTrue(heard == data.read_bytes())


class WaitingTest(SurroundingsTest):
    def variants(self) -> Iterator[tuple[Path, int]]:
        return product([self.program(), self.program("--sanitize=thread")], [1, 3])

    def test_actors_share_the_lines_of_the_input(self) -> None:
        numbers = [n**2 for n in range(30_000)]
        feed = "".join(f"{n}\n" for n in numbers).encode()
        for program, threads in self.variants():
            with self.started(program, "share", threads=threads) as child:
                self.assert_ends_with(child, feed, f"({len(numbers)}, {sum(numbers)})\n".encode())

    def test_actors_that_wait_for_input_hold_up_nobody(self) -> None:
        for program, threads in self.variants():
            with self.started(program, "beside", threads=threads) as child:
                self.assert_hears(child.stderr, b"999000\n")
                self.assert_ends_with(child, b"1\n2\n", b"2\n")

    def test_actors_run_while_main_waits_for_input(self) -> None:
        with self.started(self.program(), "wait", "read", threads=1) as child:
            self.assert_hears(child.stderr, b"ready\n")
            self.assert_ends_with(child, b"late", b"late\n")

    def test_actors_run_while_main_waits_for_a_named_pipe(self) -> None:
        os.mkfifo(self.folder / "pipe")
        with self.started(self.program(), "wait", "pipe", threads=1) as child:
            self.assert_hears(child.stderr, b"ready\n")
            self.write("pipe", "late")
            self.assert_ends_with(child, b"", b"late\n")

    def test_actors_run_while_main_waits_for_its_reader(self) -> None:
        os.mkfifo(self.folder / "side")
        with self.started(self.program(), "wait", "write", threads=1) as child:
            with self.started("cat", "side") as listener:
                self.assert_hears(listener.stdout, b"ready\n")
            self.assert_ends_with(child, b"", b"x" * 2**20 + b"\n")


class FilesTest(SurroundingsTest):
    def test_an_open_file_is_flushed_however_the_program_ends(self) -> None:
        for ending, status in [("return", 0), ("exit", 7), ("panic", 101), ("error", 1)]:
            with self.subTest(ending):
                self.script(f"$P leave {ending} {ending}").expect_status(status)
                self.assertEqual((self.folder / ending).read_text(), "kept")

    def test_output_that_is_lost_at_the_end_is_a_failure(self) -> None:
        for ending in ("return", "exit-0"):
            ran = self.script(f"$P leave /dev/full {ending}")
            self.assert_one_error(ran, '"/dev/full", which was left open: No space left')

    def test_a_write_that_is_cut_short_is_not_taken_for_whole(self) -> None:
        self.write("from/large", b"x" * 3000)
        ran = self.script("mkdir to; trap '' XFSZ; ulimit -f 2; NAME=n $P names from to")
        self.assert_one_error(ran, 'cannot write "to/large": File too large')

    def test_forgotten_files_do_not_use_up_the_descriptors(self) -> None:
        for threads in (1, 3):
            ran = self.script(f"ulimit -n 20; WITHY_THREADS={threads} $P forget f{threads}")
            self.assert_prints(ran, "300\n")
            self.assertEqual((self.folder / f"f{threads}").read_text(), "x" * 600)

    def test_files_that_are_in_use_do(self) -> None:
        ran = self.script("ulimit -n 20; $P hoard /dev/null")
        self.assert_one_error(ran, 'cannot open "/dev/null": Too many open files')

    def test_every_name_comes_back_as_it_was(self) -> None:
        names = [b"caf\xe9", b"\xff\xfe", b"\xf4\x8f", "\U0010ffe9é\U0010ff7f".encode(), b"a\nb"]
        for name in names:
            self.write(os.fsdecode(b"from\x80/" + name), name)
        (self.folder / "to").mkdir()
        words = [str(self.program()), "names", os.fsdecode(b"from\x80"), "to"]
        self.assert_prints(process.run(words, self.folder, {"NAME": os.fsdecode(b"\xc3")}), "")
        copies = {os.fsencode(path.name): path.read_bytes() for path in self.folder.glob("to/*")}
        self.assertEqual(copies, {name: name for name in names})
        self.assertEqual((self.folder / os.fsdecode(b"\xc3")).read_text(), str(len(names)))

    def test_a_tree_deeper_than_any_path_is_removed(self) -> None:
        long_path = "/".join(["n" * 200] * 15)
        self.script(f"mkdir -p a/{long_path} b/{long_path}; mv b a/{long_path}").expect_status(0)
        self.assert_prints(self.script("$P remove a; ls"), "")
