"""Completion, signature help and formatting in `withy lsp`."""

from harness.editor import CURSOR, EditorTest, Json, edited

PREFACE = """\
import shapes
struct Point {
  x: Int
  y: Int
  fn origin() -> Point { Point(0, 0) }
  fn moved(self, across: Int, up: Int = 0) -> Point { Point(self.x + across, self.y + up) }
}
enum Light { Red, Green }
actor Counter {
  count: Int = 0
  be add() { self.bump() }
  fn bump(inout self) { self.count += 1 }
}
"""


def in_body(line: str) -> str:
    return f"fn main() {{\n  let point = Point(1, 2)\n  {line}\n  let later = 1\n}}\n"


class Writing(EditorTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("shapes.wy", "pub fn area() {}\nfn secret() {}\npub struct Square {}\n")
        self.editor = self.edit("")

    def ask(self, method: str, code: str) -> Json:
        text = PREFACE + code
        self.editor.set_text("main.wy", text.replace(CURSOR, ""))
        return self.editor.ask_at(method, "main.wy", text.index(CURSOR))

    def assert_offers(self, code: str, present: str, absent: str) -> None:
        labels = [item["label"] for item in self.ask("completion", code)]
        self.assertEqual(len(labels), len(set(labels)), code)
        self.assertEqual(set(present.split()) - set(labels), set(), code)
        self.assertEqual(set(absent.split()) & set(labels), set(), code)

    def test_members_are_offered_in_half_written_code(self) -> None:
        for line in (
            "point.‸",
            "point.mo‸",
            "point.in‸",
            "print(point.moved(1).‸",
            "if point.‸",
            "let sum = 1 + point.‸ * ",
            'print("😀 ${point.‸}")',
            "[point].iter().map(|each| each.‸",
        ):
            self.assert_offers(in_body(line), "x y moved to_string", "origin point print let")

    def test_what_follows_a_dot_depends_on_what_comes_before(self) -> None:
        self.assert_offers(in_body("Point.‸"), "origin", "x moved")
        self.assert_offers(in_body("Light.‸"), "Red Green", "Some")
        self.assert_offers(in_body("shapes.‸"), "area Square", "secret print")
        self.assert_offers(in_body("(spawn Counter()).‸"), "add", "count bump")
        self.assert_offers(in_body('"text".‸'), "len split", "sort")
        self.assert_offers("fn f[T: Ord](a: T) { a.‸ }", "max", "len")
        self.assert_offers("fn f(a: Point) requires a.‸ {}", "x", "print")
        self.assert_offers("import shapes.{‸}", "area", "secret print")
        self.assert_offers("import std.‸", "fs json", "prelude shapes")
        self.assert_offers("import ‸", "std shapes", "main")

    def test_names_in_scope_are_offered(self) -> None:
        self.assert_offers(in_body("‸"), "point Point Red Some print shapes let", "later x area")
        self.assert_offers(in_body("{ let inner = 1 }; for i in 0..3 { ‸ }"), "i point", "inner")
        self.assert_offers(in_body("fn nested(n: Int) { ‸ }"), "n nested", "point")
        self.assert_offers(in_body("point.moved(1, ‸)"), "up: point", "x:")
        self.assert_offers("fn f[Item](a: ‸) {}", "Item Point Int", "print Red")
        self.assertEqual(self.ask("completion", in_body("print(p‸"))[1]["detail"], "point: Point")

    def test_nothing_is_offered_where_no_name_can_help(self) -> None:
        for line in ("// po‸", 'print("po‸")', "let na‸", "12‸", "unknown.‸"):
            self.assertEqual(self.ask("completion", in_body(line)), [], line)

    def test_signature_help_follows_the_argument(self) -> None:
        for line, parameter in (
            ("point.moved(‸", "across: Int"),
            ("point.moved([1, 2].len(), ‸)", "up: Int = 0"),
            ("point.moved(up: (1 + ‸", "up: Int = 0"),
            ("Point.moved(point, ‸", "across: Int"),
            ("print(Point(1, ‸", "y: Int"),
            ("let f = |n: U8, c: Char| n; f(1, ‸", "Char"),
        ):
            found = self.ask("signatureHelp", in_body(line))
            signature = found["signatures"][0]
            start, end = signature["parameters"][found["activeParameter"]]["label"]
            self.assertEqual(signature["label"][start:end], parameter, line)
        self.assertIsNone(self.ask("signatureHelp", in_body("point.moved(1)‸")))

    def formatting(self, text: str) -> Json:
        self.editor.set_text("main.wy", text)
        return self.editor.request("textDocument/formatting", self.editor.document("main.wy"))

    def test_formatting_keeps_the_line_endings(self) -> None:
        tidy = 'const FACE = "😀"\n\nfn main() {\n  print(FACE)\n}\n'
        for start, ending in (("", "\n"), ("\ufeff", "\r\n")):
            expected = start + tidy.replace("\n", ending)
            for messy in (
                expected.replace("  print", "print  "),
                expected.replace(" = ", "="),
                expected.rstrip(),
                expected + 2 * ending,
            ):
                self.assertEqual(edited(messy, self.formatting(messy)), expected)
            self.assertEqual(self.formatting(expected), [])
        self.assertIsNone(self.formatting("fn main(  {"))
