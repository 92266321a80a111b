"""`withy build --lib`, and C programs that use what it makes."""

import re
import shutil

from harness import ROOT, process
from harness.command import HELLO, CommandTest
from harness.programs import PANIC_STATUS

STRICT = "-Wall -Wextra -Werror -pedantic -pthread -g"
STRESSED = "WITHY_THREADS=3 WITHY_GC_STRESS=16K WITHY_GC_VERIFY=1 WITHY_POISON=1"

DEEP = """
    import std.runtime
    const NAME = "{name}".repeat(2)
    export fn {name}_name() -> String {{ NAME }}
    export fn {name}_sum(n: Int) -> Int {{ (0..n).par_map(|i| "${{i}}".len()).iter().sum() }}
    export fn {name}_endless(n: Int) -> Int {{ runtime.black_box({name}_endless(n + 1)) + 1 }}
"""


class LibraryTest(CommandTest):
    def build_library(self, source: str, output: str, *options: str) -> None:
        self.assert_prints(self.withy("build", "--lib", source, "-o", output, *options), "")

    def build_shop(self, output: str, *options: str) -> None:
        shutil.copytree(ROOT / "tests/command/libraries", self.folder, dirs_exist_ok=True)
        self.build_library("shop.wy", output, *options)

    def run_client(self, source: str, libraries: str, then: str = "./client") -> process.Finished:
        self.write("client.c", source)
        self.assert_prints(self.shell(f"cc -pthread client.c -o client {libraries}"), "")
        return self.shell(then)


class ClientTest(LibraryTest):
    def test_c_uses_a_static_library_from_many_threads(self) -> None:
        self.build_shop("libshop.a")
        self.assert_prints(self.shell(f"cc -std=c11 {STRICT} shop_client.c libshop.a -lm"), "")
        for variables in ("", "WITHY_THREADS=1", STRESSED):
            with self.subTest(variables):
                self.assert_prints(self.shell(f"{variables} ./a.out"), "240\n")

    def test_cpp_uses_a_shared_library(self) -> None:
        self.build_shop("libshop.so")
        self.assert_prints(self.shell(f"g++ {STRICT} -x c++ shop_client.c -L. -lshop"), "")
        self.assert_prints(self.shell(f"LD_LIBRARY_PATH=. {STRESSED} ./a.out"), "240\n")

    def test_the_sanitizers_find_nothing(self) -> None:
        for sanitizer in ("thread", "address"):
            with self.subTest(sanitizer):
                self.build_shop("libshop.a", f"--sanitize={sanitizer}")
                link = f"cc -fsanitize={sanitizer} {STRICT} shop_client.c libshop.a -lm"
                self.assert_prints(self.shell(link), "")
                self.assert_prints(self.shell("WITHY_THREADS=3 ./a.out"), "240\n")

    def test_the_event_loop_runs_with_no_main(self) -> None:
        self.write(
            "nap.wy",
            """
            import std.time
            export fn nap() { await time.sleep(time.Duration.from_millis(1)) }
            """,
        )
        self.build_library("nap.wy", "libnap.a")
        client = """
            #include "libnap.h"
            int main(void) { nap(); nap(); }
        """
        ran = self.run_client(client, "libnap.a -luv -lm", "./client && WITHY_THREADS=1 ./client")
        self.assert_prints(ran, "")

    def test_threads_that_come_and_go_leave_nothing_behind(self) -> None:
        self.write(
            "echo.wy",
            """
            actor Echo { be echo(words: Array[String]) -> Array[String] { words } }
            export fn visit(n: Int) -> Int { (await (spawn Echo()).echo(["${n}"])).len() }
            """,
        )
        self.build_library("echo.wy", "libecho.a")
        client = """
            #include "libecho.h"
            #include <pthread.h>
            #include <sys/resource.h>
            static void *run(void *unused) { visit(1); return unused; }
            static long kilobytes_after(int count) {
              for (pthread_t thread; count > 0; count--) {
                pthread_create(&thread, 0, run, 0);
                pthread_join(thread, 0);
              }
              struct rusage usage;
              getrusage(RUSAGE_SELF, &usage);
              return usage.ru_maxrss;
            }
            int main(void) {
              long early = kilobytes_after(200);
              return kilobytes_after(2000) - early > 4096;
            }
        """
        self.assert_prints(self.run_client(client, "libecho.a -lm"), "")


class TwoLibrariesTest(LibraryTest):
    def build_both(self, suffix: str) -> None:
        for name in ("ash", "elm"):
            self.write(f"{name}.wy", DEEP.format(name=name))
            self.build_library(f"{name}.wy", f"lib{name}.{suffix}")

    def test_static(self) -> None:
        self.build_both("a")
        client = """
            #include "libash.h"
            #include "libelm.h"
            #include <stdio.h>
            int main(int count, char **words) {
              printf("%s %s %ld %ld\\n", ash_name(), elm_name(), ash_sum(1000), elm_sum(10));
              return count == 1 ? 0 : *words[1] == 'a' ? ash_endless(0) : elm_endless(0);
            }
        """
        ran = self.run_client(client, "libash.a libelm.a -lm")
        self.assert_prints(ran, "ashash elmelm 2890 10\n")
        for name in ("ash", "elm"):
            ran = self.shell(f"./client {name}").expect_status(PANIC_STATUS)
            self.assertRegex(ran.stderr, rf"^{name}\.wy:5.*panic: stack overflow")

    def test_loaded_and_closed_while_running(self) -> None:
        self.build_both("so")
        client = """
            #include <dlfcn.h>
            #include <stdio.h>
            static long sum(const char *path, const char *name) {
              void *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
              long total = ((long (*)(long))dlsym(library, name))(1000);
              dlclose(library);
              return total;
            }
            int main(void) {
              for (int i = 0; i < 2; i++)
                printf("%ld ", sum("./libash.so", "ash_sum") + sum("./libelm.so", "elm_sum"));
            }
        """
        self.assert_prints(self.run_client(client, ""), "5780 5780 ")
        symbols = self.shell("nm --dynamic --defined-only --format=just-symbols libash.so")
        self.assert_prints(symbols, "ash_endless\nash_name\nash_sum\n")


class FailureTest(LibraryTest):
    def test_a_panic_names_its_place_and_ends_the_process(self) -> None:
        self.write(
            "risky.wy",
            """
            export fn share(total: Int, people: Int) -> Int
              requires people != 0
            {
              total / people
            }
            export fn length(text: String) -> Int { text.len() }
            export fn lengthen(xs: inout Array[Int]) { xs.push(1) }
            """,
        )
        self.build_library("risky.wy", "librisky.so")
        client = """
            #include "librisky.h"
            #include <stdio.h>
            int main(int count, char **words) {
              puts("before");
              if (*words[1] == '0') share(1, 0);
              if (*words[1] == '1') share(INT64_MIN, -1);
              if (*words[1] == '2') length("\\xff");
              if (*words[1] == '3') length(NULL);
              if (*words[1] == '4') lengthen(NULL, 0);
            }
        """
        self.run_client(client, "./librisky.so -Wl,-rpath,.", "true")
        reports = ["1:.*requires", "4:.*overflow", "6:.*UTF-8", "6:.*null", "7:.*length"]
        for case, report in enumerate(reports):
            ran = self.shell(f"./client {case}")
            self.assertEqual((ran.status, ran.stdout), (PANIC_STATUS, "before\n"))
            self.assertRegex(ran.stderr, f"^risky.wy:{report}")

    def test_the_host_keeps_its_own_faults(self) -> None:
        self.write("ash.wy", DEEP.format(name="ash"))
        self.build_library("ash.wy", "libash.a")
        client = """
            #include "libash.h"
            #include <setjmp.h>
            #include <signal.h>
            #include <stdio.h>
            static sigjmp_buf safety;
            static void recover(int number) { siglongjmp(safety, number); }
            int main(void) {
              signal(SIGSEGV, recover);
              ash_sum(1);
              if (sigsetjmp(safety, 1) == 0) *(volatile int *)8 = 0;
              puts("recovered");
              ash_endless(0);
            }
        """
        ran = self.run_client(client, "libash.a -lm")
        self.assertEqual((ran.status, ran.stdout), (PANIC_STATUS, "recovered\n"))
        self.assertIn("stack overflow", ran.stderr)


class CommandLineTest(LibraryTest):
    def test_names(self) -> None:
        self.write("my maths.wy", "export fn big(n: Int) -> String { \"${BigInt(n).pow(9)}\" }\n")
        self.assert_prints(self.withy("build", "--lib", "my maths.wy"), "")
        self.assertIn("-lgmp -lm", (self.folder / "libmy maths.h").read_text())
        self.build_library("my maths.wy", "a,b.so.1")
        self.assertIn("[a,b.so.1]", self.shell("readelf --dynamic a,b.so.1").stdout)
        made = sorted(path.name for path in self.folder.glob("*.[ah]"))
        self.assertEqual(made, ["a,b.h", "libmy maths.a", "libmy maths.h"])

    def test_mistakes(self) -> None:
        self.write("hello.wy", HELLO)
        self.write("one.wy", "export fn one() -> Int { 1 }\n")
        self.write("libc.wy", "export fn read() -> Int { 1 }\n")
        self.write("typo.wy", "extern fn putz()\nexport fn one() { putz() }\n")
        for line, words, status in (
            ("build --lib hello.wy", "exports nothing", 1),
            ("build one.wy", "--lib", 1),
            ("build --lib one.wy -o one.dll", "`.a` or `.so`", 2),
            ("run --lib one.wy", "only `withy build`", 2),
            ("build --lib libc.wy", "libc.wy:1:11: error: libc already has a `read`", 1),
            ("build --lib typo.wy", "typo.wy:1:11: error: cannot find `putz`", 1),
        ):
            with self.subTest(line):
                self.assert_one_error(self.withy(*line.split()), words, status)
        self.assertEqual([path.name for path in self.folder.glob("*.[ah]")], [])


class PageTest(LibraryTest):
    def test_the_library_in_the_manual_prints_what_it_says(self) -> None:
        page = (ROOT / "docs/c.md").read_text()
        *_, library, client = re.findall(r"```(?:withy|c)\n(.*?)```", page, re.DOTALL)

        def expected(source: str) -> str:
            return "".join(re.findall(r"// expect: (.*\n)", source))

        self.write("demo.wy", library)
        self.build_library("demo.wy", "libdemo.a")
        self.assert_prints(self.run_client(client, "libdemo.a -lm"), expected(client))
