"""How a program finds the C that it calls, and what happens when it cannot."""

import gzip
import random
import re

from harness import ROOT
from harness.command import CommandTest
from harness.programs import PANIC_STATUS

ANSWER = '@link("{}") extern fn answer() -> I32\nfn main() {{ print(answer()) }}\n'


class MissingTest(CommandTest):
    def test_a_library(self) -> None:
        self.write("a.wy", ANSWER.format("withy_absent"))
        ran = self.withy("run", "a.wy")
        self.assert_one_error(ran, "a.wy:1:7: error: cannot find the library `withy_absent`")
        self.assertNotIn("ld", ran.stderr.replace("folder", ""))
        self.assertEqual(list(self.cache.glob("*.*")), [])

    def test_a_file(self) -> None:
        self.write("a.wy", ANSWER.format("./libanswer.a"))
        self.assert_one_error(self.withy("run", "a.wy"), "a.wy:1:7: error: cannot read")
        self.write("libanswer.a", "not an archive at all\n")
        self.assert_one_error(self.withy("run", "a.wy"), "is not a library")

    def test_each_symbol_that_is_reached(self) -> None:
        self.write(
            "a.wy",
            """
            extern fn rand() -> I32
            extern fn crc_of_nothing() -> I32
            @link("z") extern fn zlibVersion() -> Ptr[U8]
            @link("z") extern fn zlibEdition() -> Ptr[U8]
            @link("withy_absent") extern fn never_called()
            fn main() { print((rand(), crc_of_nothing(), zlibVersion(), zlibEdition())) }
            """,
        )
        ran = self.withy("build", "a.wy").expect_status(1)
        self.assertEqual(
            [line for line in ran.stderr.splitlines() if "error" in line],
            [
                "a.wy:2:11: error: cannot find `crc_of_nothing` in libc [unknown-symbol]",
                "a.wy:4:22: error: cannot find `zlibEdition` in the libraries that are linked"
                " [unknown-symbol]",
            ],
        )

    def test_what_a_library_needs(self) -> None:
        self.write("answer.c", "int helper(void);\nint answer(void) { return helper(); }\n")
        self.shell("cc -c answer.c && ar rc libanswer.a answer.o").expect_status(0)
        self.write("a.wy", ANSWER.format("./libanswer.a"))
        self.assert_one_error(self.withy("run", "a.wy"), "the C of `answer` uses something")


class OwnLibraryTest(CommandTest):
    def test_a_path_starts_from_the_source_and_is_linked_afresh(self) -> None:
        for name, make in (
            ("answer.o", "cc -c answer.c"),
            ("x,y $z.so", "cc -shared -fPIC answer.c -o 'x,y $z.so'"),
        ):
            self.write("some folder/a.wy", ANSWER.format(f"c/{name}"))
            for number in (41, 42):
                self.write("some folder/c/answer.c", f"int answer(void) {{ return {number}; }}\n")
                self.shell(f"cd 'some folder/c' && {make}").expect_status(0)
                self.assert_prints(self.withy("run", "some folder/a.wy"), f"{number}\n")

    def test_library_path_serves_at_run_time_too(self) -> None:
        self.write("libs/answer.c", "int answer(void) { return 42; }\n")
        self.shell("cc -shared -fPIC libs/answer.c -o libs/libanswer.so").expect_status(0)
        self.write("a.wy", ANSWER.format("answer"))
        self.assert_prints(self.withy("run", "a.wy", variables={"LIBRARY_PATH": "libs"}), "42\n")

    def test_no_symbol_is_taken_for_one_of_the_emitted_code(self) -> None:
        source = """
            @link("./named.o") @symbol("NAME") extern fn one() -> Int
            @noinline fn twice(n: Int) -> Int { 2 * n }
            fn main() { print(twice(one() + 20)) }
        """
        self.write("a.wy", source)
        emitted = self.withy("build", "--emit=c", "a.wy").expect_status(0).stdout
        for name in ("start", re.findall(r"twice_f\d+", emitted)[0]):
            self.write("named.c", f"long {name}(void) {{ return 1; }}\n")
            self.shell("cc -c named.c").expect_status(0)
            self.write("a.wy", source.replace("NAME", name))
            self.assert_prints(self.withy("run", "a.wy"), "42\n")

    def test_callbacks_that_c_keeps(self) -> None:
        self.write(
            "hooks.c",
            """
            #include <pthread.h>
            typedef struct { struct { double weight; char mark; } inner; char last; } parcel;
            static parcel (*hook)(parcel);
            void set_hook(parcel (*given)(parcel)) { hook = given; }
            parcel run_hook(parcel value) { return hook(value); }
            static void *run(void *unused) { hook((parcel){0}); return unused; }
            void run_elsewhere(void) {
              pthread_t thread;
              pthread_create(&thread, 0, run, 0);
              pthread_join(thread, 0);
            }
            """,
        )
        self.shell("cc -c hooks.c").expect_status(0)
        self.write(
            "a.wy",
            """
            struct Inner { weight: F64, mark: U8 }
            struct Parcel { inner: Inner, last: U8 }
            @link("./hooks.o") extern fn set_hook(hook: fn(Parcel) -> Parcel)
            @link("./hooks.o") extern fn run_hook(value: Parcel) -> Parcel
            @link("./hooks.o") extern fn run_elsewhere()
            fn turn(given: Parcel) -> Parcel { Parcel(Inner(0.5, given.last), given.inner.mark) }
            fn main() {
              set_hook(turn)
              print(run_hook(Parcel(Inner(1.0, 2), 3)))
              run_elsewhere()
            }
            """,
        )
        ran = self.withy("run", "a.wy").expect_status(PANIC_STATUS)
        self.assertEqual(ran.stdout, "Parcel(inner: Inner(weight: 0.5, mark: 3), last: 2)\n")
        self.assertIn("C called `turn` on a thread that is in no extern call", ran.stderr)


class GzipExampleTest(CommandTest):
    def test_it_agrees_with_another_gzip(self) -> None:
        self.withy("build", str(ROOT / "examples/gzip.wy")).expect_status(0)
        data = random.Random(1).randbytes(300_000) + b"osier " * 200_000
        self.write("ours", data)
        self.assert_prints(self.shell("./gzip -9 ours && test ! -e ours"), "")
        self.assertEqual(gzip.decompress((self.folder / "ours.gz").read_bytes()), data)

        packed = gzip.compress(data)
        self.write("theirs.gz", packed + gzip.compress(b"more"))
        self.assert_prints(self.shell("./gzip -d < theirs.gz > theirs"), "")
        self.assertEqual((self.folder / "theirs").read_bytes(), data + b"more")
        self.assertIn("exists", self.shell("./gzip -d theirs.gz").expect_status(1).stderr)

        for damaged, words in ((packed[:-9], "unexpected end"), (b"plain", "header")):
            self.write("bad.gz", damaged)
            self.assertIn(words, self.shell("./gzip -d bad.gz").expect_status(1).stderr)
            self.assertEqual([path.name for path in self.folder.glob("bad*")], ["bad.gz"])
