"""The tools in examples/, with real files and mistakes. Their marks cover the plain run."""

import struct
import zlib

from harness import prebuilt, process
from harness.command import CommandTest

REQUEST = b'10.0.0.7 - - [09/Mar/2031:08:16:00 +0000] "GET /a HTTP/1.1" 200 5 "-" "caf\xe9"'


class ToolTest(CommandTest):
    def tool(self, name: str, *words: str, stdin: str = "", threads: int = 2) -> process.Finished:
        executable = prebuilt.executable_of(self.executable, f"examples/{name}.wy")
        variables = {"WITHY_THREADS": str(threads)}
        return process.run([executable, *words], self.folder, variables, stdin)

    def test_each_explains_its_use(self) -> None:
        for name in ("log_analyser", "interpreter", "bank_ledger", "renderer"):
            with self.subTest(name):
                usage = self.tool(name, "--help").expect_status(0).stdout
                self.assertTrue(usage.startswith(f"usage: {name} "))
                self.assertIn(usage, self.tool(name, "--nonsense").expect_status(2).stderr)

    def test_the_analyser_searches_folders_and_goes_on_after_a_failure(self) -> None:
        self.write("logs/west/a.log", b"\xef\xbb\xbf" + REQUEST + b"\r\n\xff\r\n" + REQUEST)
        self.write("logs/notes.txt", REQUEST)
        ran = self.tool("log_analyser", "gone.log", "logs").expect_status(1)
        self.assertIn("2 requests on 1 routes, 10 B\n", ran.stdout)
        self.assertIn("not understood: 1, first logs/west/a.log:2\n", ran.stdout)
        self.assertEqual(ran.stderr, 'error: cannot open "gone.log": No such file or directory\n')

    def test_the_interpreter_runs_a_script_and_places_its_mistakes(self) -> None:
        self.write("a script", b'\xef\xbb\xbflet f = fn(n) {\r\n\t1 / n }\r\nprint(f(1))\r\nf(0)')
        ran = self.tool("interpreter", "a script").expect_status(1)
        self.assertEqual(ran.stdout, "1\n")
        self.assertEqual(ran.stderr, "error: a script:2: 1 / 0 has no value\n")
        for code, words in [
            ("let f = fn() { f() }; f()", "more than 10000 calls"),
            ("(" * 5000, "nested too deeply"),
            ('print("a)', "no closing quote"),
            ("if 1 < 2 {", "ends in the middle"),
            ("1 § 2", "found `§`"),
        ]:
            self.assert_one_error(self.tool("interpreter", "-e", code), words)

    def test_a_mistake_spoils_only_its_own_statement(self) -> None:
        ran = self.tool("interpreter", stdin="let a = 2\nb\na * 2\n").expect_status(1)
        self.assertEqual((ran.stdout, ran.stderr), ("4\n", "error: stdin:2: `b` is not defined\n"))

    def test_the_ledger_remembers_just_what_it_accepted(self) -> None:
        orders = "open ada\ndeposit ada 5\nopen ben; transfer ada ben 5.01\ndeposit ada 1.5\n"
        ran = self.tool("bank_ledger", "--journal", "j", stdin=orders).expect_status(1)
        self.assertRegex(ran.stderr, r"^stdin:3: refused: ada is 0.01 short\nstdin:4: .*amount")
        self.write("more", "withdraw ada 2")
        ran = self.tool("bank_ledger", "--journal", "j", "more").expect_status(0)
        self.assertRegex(ran.stdout, r"^ada\.+3\.00\n\(vault\)\.+3\.00\n$")
        self.assert_one_error(self.tool("bank_ledger", "--journal", "j", "j"), "journal itself")
        self.write("j", "open ada\ndeposit ada 1")
        self.assert_one_error(self.tool("bank_ledger", "--journal", "j"), "cut short")

    def test_the_renderer_writes_one_valid_picture_on_any_number_of_threads(self) -> None:
        size = ["--width", "200", "--height", "120", "--samples", "1"]
        self.tool("renderer", *size, "a.png", threads=1).expect_status(0)
        ran = self.tool("renderer", *size, "b.png", threads=4).expect_status(0)
        picture = (self.folder / "a.png").read_bytes()
        self.assertTrue(picture == (self.folder / "b.png").read_bytes())
        self.assertEqual(picture[:8], b"\x89PNG\r\n\x1a\n")
        chunks, rest = {}, picture[8:]
        while rest:
            end = 8 + int.from_bytes(rest[:4])
            self.assertEqual(zlib.crc32(rest[4:end]).to_bytes(4), rest[end:][:4])
            chunks[rest[4:8]], rest = rest[8:end], rest[end:][4:]
        self.assertEqual(struct.unpack(">IIBB", chunks[b"IHDR"][:10]), (200, 120, 8, 2))
        pixels = bytearray(zlib.decompress(chunks[b"IDAT"]))
        del pixels[:: 1 + 3 * 200]
        self.assertEqual(len(pixels), 3 * 200 * 120)
        self.assertIn(f"{zlib.crc32(pixels):08x}", ran.stdout)
        self.assert_one_error(self.tool("renderer", *size, "/dev/full"), "No space left")
