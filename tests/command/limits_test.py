"""Each limit of docs/limits.md is refused with one clear message, under a cap on memory."""

from harness import process
from harness.command import CommandTest

MAIN = "fn main() {}\n"
CAP_BYTES = 1 << 30  # of address space, half of which is the compiler's stack


def numbered(template: str, count: int, separator: str = "\n") -> str:
    """Repeats the template, with `#` as the number of each copy and `@` as that of the next."""
    copies = (template.replace("#", str(i)).replace("@", str(i + 1)) for i in range(count))
    return separator.join(copies)


def doubling_structs(count: int) -> str:
    """`S0` holds two to the power of `count` integers."""
    return numbered("struct S# { a: S@, b: S@ }", count) + f"\nstruct S{count} {{ n: Int }}\n"


def doubling_values(count: int) -> str:
    """Statements that leave an `S0` in `s0`."""
    steps = (f"let s{i} = S{i}(s{i + 1}, s{i + 1})\n" for i in reversed(range(count)))
    return f"let s{count} = S{count}(1)\n" + "".join(steps)


class CappedTest(CommandTest):
    def capped(self, *command: str, cap: int = CAP_BYTES) -> process.Finished:
        return process.run(["prlimit", f"--as={cap}", *command], self.folder)


class CompilerLimitsTest(CappedTest):
    def check(self, source: str, cap: int = CAP_BYTES) -> process.Finished:
        self.write("main.wy", source.encode())
        return self.capped(str(self.executable), "check", "main.wy", cap=cap)

    def assert_refused(self, source: str, words: str) -> None:
        self.assert_one_error(self.check(source), words)

    def assert_limit(self, within: str, past: str, words: str) -> None:
        self.check(within).expect_status(0)
        self.assert_refused(past, words)

    def test_an_endless_file(self) -> None:
        (self.folder / "main.wy").symlink_to("/dev/zero")
        self.assert_one_error(self.capped(str(self.executable), "check", "main.wy"), "over 64 MiB")

    def test_nested_brackets(self) -> None:
        for opening, closing in ("()", "[]", "{}", ("(", "")):
            with self.subTest(opening + closing):
                nest = opening * 100_000 + "1" + closing * 100_000
                self.assert_refused(f"fn main() {{ print({nest}) }}\n", "main.wy:1:")

    def test_nested_strings(self) -> None:
        nest = '"${' * 100_000 + "1" + '}"' * 100_000
        self.assert_refused(f"fn main() {{ print({nest}) }}\n", "nested too deeply")

    def test_a_chain_of_operators(self) -> None:
        within, past = (f"fn main() {{ print(1{' + 1' * n}) }}\n" for n in (19_990, 20_001))
        self.assert_limit(within, past, "the limit is 20000")

    def test_a_chain_of_imports(self) -> None:
        for i in range(201):
            self.write(f"m{i}.wy", f"import m{i + 1}\n" if i < 200 else "")
        self.assert_limit("import m1\n" + MAIN, "import m0\n" + MAIN, "more than 200 deep")

    def test_a_chain_of_aliases(self) -> None:
        within, past = (numbered("type A# = A@", n) + f"\ntype A{n} = Int\n" for n in (199, 201))
        self.assert_limit(within + MAIN, past + MAIN, "more than 200 deep")

    def test_a_chain_of_supertraits(self) -> None:
        within, past = (numbered("trait T#: T@ {}", n) + f"\ntrait T{n} {{}}\n" for n in (199, 201))
        self.assert_limit(within + MAIN, past + MAIN, "more than 200")

    def test_a_chain_of_constants_with_no_types(self) -> None:
        chain = numbered("const C# = C@", 30_000) + "\nconst C30000 = 1\n"
        self.assert_refused(chain + MAIN, "too many steps")

    def test_type_parameters(self) -> None:
        within, past = (f"fn f[{numbered('T#', n, ', ')}]() {{}}\n" for n in (256, 257))
        self.assert_limit(within + MAIN, past + MAIN, "more than 256 type parameters")

    def test_the_position_of_inout(self) -> None:
        within, past = (f"type F = fn({'Int, ' * n}inout Int)\n" for n in (63, 64))
        self.assert_limit(within + MAIN, past + MAIN, "first 64 parameters")

    def test_a_type_that_doubles(self) -> None:
        steps = numbered("let t@ = (t#, t#)", 60)
        self.assert_refused(f"fn main() {{\nlet t0 = 1\n{steps}\n}}\n", "more than 4096 parts")

    def test_a_value_that_doubles(self) -> None:
        main = f"fn main() {{\n{doubling_values(60)}print(s0.a == s0.b)\n}}\n"
        self.assert_refused(doubling_structs(60) + main, "more than 16384 parts")

    def test_the_fields_of_an_actor(self) -> None:
        actor = "actor Big { state: S0\n be poke() { print(self.state) } }\n"
        main = f"fn main() {{\n{doubling_values(11)}let big = spawn Big(s0)\nbig.poke()\n}}\n"
        self.assert_refused(doubling_structs(11) + actor + main, "more than 16000 bytes")

    def test_the_depth_of_instantiation(self) -> None:
        step = "fn f#[T](x: T) { f@([x]) }"
        within, past = (numbered(step, n) + f"\nfn f{n}[T](_x: T) {{}}\n" for n in (100, 101))
        self.assert_limit(within + MAIN, past + MAIN, "grown 100 times")

    def test_the_number_of_instances(self) -> None:
        steps = numbered("fn f#[T](x: T) { f@([x]); f@(Some(x)) }", 40)
        self.assert_refused(steps + "\nfn f40[T](_x: T) {}\n" + MAIN, "more than 400000 instances")

    def test_an_intricate_match(self) -> None:
        """Each arm ties a column of the first half to one of the second, so no split is shared."""
        half = 24
        rows = (
            ", ".join(truth if column % half == i else "_" for column in range(2 * half))
            for i in range(half)
            for truth in ("true", "false")
        )
        arms = "".join(f"({row}) => 0\n" for row in rows)
        subject = "b, " * 2 * half
        source = f"fn f(b: Bool) -> Int {{ match ({subject}) {{\n{arms}}} }}\n"
        self.assert_refused(source + MAIN, "too intricate")

    def test_an_integer_literal(self) -> None:
        within, past = (f"const N: BigInt = {n}\n" for n in (2**120 - 1, 2**120))
        self.assert_limit(within + MAIN, past + MAIN, "too large for any integer type")

    def test_the_width_of_a_format(self) -> None:
        within, past = (f'fn main() {{ print("${{7:>{n}}}") }}\n' for n in (65_535, 65_536))
        self.assert_limit(within, past, "at most 65535")

    def test_a_program_that_outgrows_the_memory(self) -> None:
        ran = self.check(f"const A = [{'1, ' * 2_000_000}]\n{MAIN}", cap=128 << 20)
        self.assert_one_error(ran, "withy: error: the compiler ran out of memory")


class ProgramLimitsTest(CappedTest):
    def test_each_is_a_panic(self) -> None:
        self.write(
            "main.wy",
            """
            fn depth(n: Int) -> Int { depth(n + 1) / 2 + depth(n + 2) }

            fn main() {
              var kept: Array[Array[Int]] = []
              match args().last().unwrap() {
                "stack" => print(depth(0))
                "heap" => loop { kept.push(Array.filled(10000, kept.len())) }
                _ => print(Array.filled((1 << 48) + args().len(), true).len())
              }
            }
            """,
        )
        self.withy("build", "main.wy", "-o", "main").expect_status(0)
        cases = (
            (["./main", "stack"], "stack overflow"),
            (["./main", "heap"], "out of memory"),
            (["env", "WITHY_HEAP_MAX=16M", "./main", "heap"], "out of memory"),
            (["./main", "length"], "too large for any memory"),
        )
        for command, words in cases:
            with self.subTest(command):
                ran = self.capped(*command, cap=512 << 20).expect_status(101)
                self.assertRegex(ran.stderr, f"panic: .*{words}")
