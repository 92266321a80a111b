"""`--verified` drops the checks that are proved, and no others."""

import re
from string import Template

from harness import proofs
from harness.command import ProofTest

# Zero in these tests, which neither the verifier nor the optimiser can know.
UNKNOWN = "args().len()"

# It cannot be evaluated, so it proves a bad call and leaves the callee's check to catch it.
FALSE_PROMISE = "assume exists k: Int: k > 0 && k == n"


class DroppedCheckTest(ProofTest):
    def count_checks(self, source: str, flag: str) -> int:
        self.write("a.wy", source)
        code = self.withy("build", "--emit=c", flag, "a.wy").expect_status(0).stdout
        return len(re.findall(r"\bwy_\w*(?:panic|fail|check)", code))

    def assert_dropped(self, body: str, output: str) -> None:
        """The library has checks of its own, so a bare function sets the level."""
        template = Template(f"""
            fn work(n: Int) -> Int requires 0 < n && n < 3 {{ $body }}
            fn main() {{
              let n = {UNKNOWN} +% 1
              if 0 < n && n < 3 {{ print(work(n)) }}
            }}
        """)
        level = self.count_checks(template.substitute(body="n"), "--verified")
        source = template.substitute(body=body)
        self.assertGreater(self.count_checks(source, "--release"), level)
        self.assertEqual(self.count_checks(source, "--verified"), level)
        self.assert_prints(self.withy("run", "--verified", "a.wy"), output)

    def test_binary_search(self) -> None:
        search = (proofs.FOLDER / "proofs/medium_binary_search.wy").read_text()
        # With no call into the library, any check in the whole file is the search's.
        alone = search + "fn main() { let _ = find([1, 3, 5], 5) }\n"
        self.assertGreater(self.count_checks(alone, "--release"), 0)
        self.assertEqual(self.count_checks(alone, "--verified"), 0)
        code = self.withy("build", "--emit=c", "--verified", "a.wy").stdout
        self.assertIn("mid_", code, "the search was optimised away")
        self.assertNotIn("_overflow", code)
        self.write("a.wy", search + "fn main() { print([find([1, 3, 5], 5), find([1], 2)]) }\n")
        self.assert_prints(self.withy("run", "--verified", "a.wy"), "[Some(2), None]\n")

    def test_unwrap(self) -> None:
        self.assert_dropped("let maybe = if n < 9 { Some(n) } else { None }; maybe.unwrap()", "1\n")

    def test_swap(self) -> None:
        self.assert_dropped("var xs = [4, 5, 6]; xs.swap(n, 0); xs[0]", "5\n")

    def test_panic(self) -> None:
        self.assert_dropped('if n > 5 { panic("too large") }; n', "1\n")

    def test_division(self) -> None:
        self.assert_dropped("100 / n +% 100 % n", "100\n")

    def test_conversion(self) -> None:
        self.assert_dropped("Int(U8(n))", "1\n")

    def test_assert(self) -> None:
        self.assert_dropped("assert n != 7; n", "1\n")


class KeptCheckTest(ProofTest):
    def write_program(self, source: str) -> None:
        self.write("a.wy", Template(source).substitute(unknown=UNKNOWN, promise=FALSE_PROMISE))

    def assert_panics(self, source: str, words: str) -> None:
        self.write_program(source)
        stderr = self.withy("run", "--verified", "a.wy").expect_status(101).stderr
        self.assertIn(words, next(line for line in stderr.splitlines() if "panic: " in line))

    def assert_refused(self, source: str, words: str) -> None:
        self.write_program(source)
        self.withy("build", "--emit=c", "a.wy").expect_status(0)
        self.assert_one_error(self.withy("build", "--verified", "a.wy"), words)
        self.assertFalse((self.folder / "a").exists())

    def test_an_unproved_ensures_fails_the_build(self) -> None:
        self.assert_refused("""
            fn small() -> Int ensures result < 10 { 3 }
            fn three() -> Int ensures result == 3 { small() }
            fn main() { print(three()) }
        """, "three/ensures#1")

    def test_an_unproved_direct_call_fails_the_build(self) -> None:
        self.assert_refused("""
            fn share(n: Int) -> Int requires n > 0 { 100 / n }
            fn main() { print(share($unknown)) }
        """, "main/requires#1")

    def test_an_unproved_overflow(self) -> None:
        self.assert_panics("fn main() { print(Int.MAX - $unknown + 1) }", "overflow")

    def test_an_unproved_index(self) -> None:
        self.assert_panics("""
            fn both(xs: Array[Int], i: Int) -> Int requires xs.len() > 0 { xs[0] +% xs[i] }
            fn main() { print(both([1], $unknown +% 1)) }
        """, "index 1 is out of range")

    def test_a_false_assumption(self) -> None:
        self.assert_panics("""
            fn at(xs: Array[Int], i: Int) -> Int {
              assume 0 <= i && i < xs.len()
              xs[i]
            }
            fn main() { print(at([1], $unknown +% 1)) }
        """, "assume")

    def test_a_function_value_checks_requires(self) -> None:
        self.assert_panics("""
            fn share(n: Int) -> Int requires n > 0 { 100 / n }
            fn apply(action: fn(Int) -> Int, n: Int) -> Int { action(n) }
            fn main() { print(apply(share, $unknown)) }
        """, "requires n > 0")

    def test_a_trait_checks_requires(self) -> None:
        self.assert_panics("""
            trait Sharer { fn share(self, n: Int) -> Int requires n > 0 }
            struct Cake: Sharer { fn share(self, n: Int) -> Int { 100 / n } }
            fn cut(sharer: Sharer, n: Int) -> Int { $promise; sharer.share(n) }
            fn main() { print(cut(Cake(), $unknown)) }
        """, "requires n > 0")

    def test_a_message_checks_requires(self) -> None:
        self.assert_panics("""
            actor Cake { be share(n: Int) requires n > 0 { print(100 / n) } }
            fn main() {
              let cake = spawn Cake()
              let n = $unknown
              $promise
              cake.share(n)
            }
        """, "requires n > 0")

    def test_a_function_value_needs_a_requires_that_can_be_evaluated(self) -> None:
        self.assert_refused("""
            fn share(n: Int) -> Int requires forall k: Int: k <= 0 ==> n != k { 100 / n }
            fn apply(action: fn(Int) -> Int, n: Int) -> Int { action(n) }
            fn main() { print(apply(share, $unknown)) }
        """, "cannot evaluate it")

    def test_a_trait_needs_a_requires_that_can_be_evaluated(self) -> None:
        self.assert_refused("""
            trait Sharer { fn share(self, n: Int) -> Int requires forall k: Int: k <= 0 ==> n != k }
            struct Cake: Sharer { fn share(self, n: Int) -> Int { 100 / n } }
            fn cut(sharer: Sharer) -> Int { sharer.share(4) }
            fn main() { print(cut(Cake())) }
        """, "cannot evaluate it")

    def test_a_message_needs_a_requires_that_can_be_evaluated(self) -> None:
        self.assert_refused("""
            actor Cake {
              be share(n: Int) requires forall k: Int: k <= 0 ==> n != k { print(100 / n) }
            }
            fn main() {
              let cake = spawn Cake()
              cake.share(4)
            }
        """, "cannot evaluate it")

    def test_a_fork_branch_does_not_lean_on_its_sibling(self) -> None:
        self.write("a.wy", f"""
            fn in_turn(xs: Array[Int], i: Int) -> (Int, Int) {{ (xs[i], xs[i]) }}
            fn at_once(xs: Array[Int], i: Int) -> (Int, Int) {{
              fork(
                xs[i],
                xs[i],
              )
            }}
            fn main() {{ print(at_once([1], {UNKNOWN})) }}
        """)
        verdicts = self.verdicts("a.wy")
        self.assertEqual(verdicts["in_turn/index#2"], "proved")
        self.assertNotEqual(verdicts["at_once/index#2"], "proved")
        code = self.withy("build", "--verified", "--emit=c", "a.wy").expect_status(0).stdout
        for line in (4, 5):
            self.assertRegex(code, rf'{{"a.wy", "[^"]*", {line}, ')
