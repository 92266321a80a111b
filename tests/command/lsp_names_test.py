"""Hover, definition, references and rename in `withy lsp`."""

import re
from pathlib import Path
from textwrap import dedent
from urllib.parse import unquote

from harness.editor import Editor, EditorTest, Refusal, edited, text_in

SHAPES = """
    /// Something flat.
    pub trait Shape {
      /// In square metres.
      fn area(self) -> Int ensures result >= 0
    }
    pub struct Square: Shape {
      /// In metres.
      side: Int
      invariant self.side >= 0
      fn area(self) -> Int { self.side * self.side }
    }
    pub enum Turn { Left(degrees: Int), Right(degrees: Int), Stay }
    pub type Pair[Item] = (Item, Item)
    pub fn grow(square: Square, by: Int = 1) -> Square
      requires by > 0
    {
      Square(side: square.side + by)
    }
    pub const LIMIT = 9
"""

MAIN = """
    import geometry.shapes.{Shape, Square, Turn, Pair, grow as enlarge}
    import geometry.shapes
    import std.math as numbers

    struct Boxed[Content] { content: Content }
    extend Array[Square] {
      fn total(self) -> Int { self.iter().map(|each| each.area()).sum() }
    }
    struct Dot: Show {
      fn to_string(self) -> String { "dot" }
    }
    fn amount(turn: shapes.Turn) -> Int {
      match turn {
        Left(degrees: angle) | Turn.Right(angle) => angle
        shapes.Stay => shapes.LIMIT
      }
    }
    fn main() {
      let small = Square(side: 2)
      let pair: Pair[Shape] = (small, enlarge(small, by: 2))
      var größe = Boxed(small.side)
      print("😀 ${größe.content + pair.0.area():>4} ${amount(Left(degrees: 3))} ${Dot()}")
      größe.content += [shapes.grow(small)].total() + Int(numbers.PI)
    }
"""

FILES = ("main.wy", "geometry/shapes.wy", "other.wy")


class Names(EditorTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("main.wy", MAIN)
        self.write("geometry/shapes.wy", SHAPES)
        self.write("other.wy", "import geometry.shapes\nfn main() { print(shapes.LIMIT) }\n")
        self.write("unrelated.wy", "const LIMIT = 1\nfn broken( {\n")
        self.editor: Editor = self.launch()
        self.editor.initialize()
        self.editor.open("main.wy")

    def hover(self, excerpt: str) -> str:
        shown: str = self.editor.ask("hover", "main.wy", excerpt)["contents"]["value"]
        return shown.replace("```withy\n", "").replace("\n```", "")

    def renamed(self, name: str, excerpt: str, new_name: str) -> dict[str, str]:
        changes = self.editor.ask("rename", name, excerpt, newName=new_name)["changes"]
        self.assertLessEqual(set(changes), {self.editor.uri(file) for file in FILES})
        return {
            file: edited(self.editor.text(file), changes.get(self.editor.uri(file), []))
            for file in FILES
        }

    def test_hover_shows_types_contracts_and_docs(self) -> None:
        self.assertEqual(self.editor.diagnostics("main.wy"), [])
        self.assertEqual(self.hover("größe.content +"), "var größe: Boxed[Int]")
        self.assertEqual(self.hover("größe.‸content +"), "// in Boxed\ncontent: Int")
        self.assertEqual(self.hover("small.si‸de"), "// in Square\nside: Int\n\nIn metres.")
        self.assertEqual(self.hover("each.area"), "each: Square")
        self.assertEqual(self.hover("LIMIT"), "const LIMIT: Int = 9")
        self.assertEqual(self.hover("Left(degrees: 3"), "Turn.Left(degrees: Int)")
        self.assertEqual(
            self.hover("enlarge(small"),
            "fn grow(square: Square, by: Int = 1) -> Square\n  requires by > 0",
        )
        self.assertEqual(
            self.hover("each.‸area"),
            "// in Square\nfn area(self) -> Int\n  // for Shape\n  ensures result >= 0"
            "\n\nIn square metres.",
        )
        self.assertEqual(
            self.hover("Square(side"),
            "struct Square: Shape {\n  side: Int\n  invariant self.side >= 0\n}",
        )
        self.assertIsNone(self.editor.ask("hover", "main.wy", "ma‸tch"))

    def test_hover_works_beside_a_syntax_error(self) -> None:
        self.editor.replace("main.wy", "  var größe", "  let oops = (small.side +\n  var größe")
        self.assertEqual(self.hover("(‸small.side +"), "small: Square")

    def test_definition_leads_to_other_modules_and_on_through_the_library(self) -> None:
        found = self.editor.ask("definition", "main.wy", "‸by: 2")
        self.assertEqual(found["uri"], self.editor.uri("geometry/shapes.wy"))
        self.assertEqual(found["range"]["start"], {"line": 13, "character": 28})
        for excerpt, name in (("print", "print"), ("numbers.‸PI", "PI")):
            found = self.editor.ask("definition", "main.wy", excerpt)
            path = str(Path(unquote(found["uri"].removeprefix("file://"))))
            self.editor.open(path)
            self.assertEqual(text_in(self.editor.text(path), found["range"]), name)
            self.assertEqual(self.editor.diagnostics(path), [])
            params = {**self.editor.document(path), "position": found["range"]["start"]}
            shown = self.editor.request("textDocument/hover", params)
            self.assertIn(name, shown["contents"]["value"])

    def test_references_cover_every_program_that_imports_the_module(self) -> None:
        for has_declaration, files in ((True, FILES), (False, ("main.wy", "other.wy"))):
            context = {"includeDeclaration": has_declaration}
            found = self.editor.ask("references", "main.wy", "LIMIT", context=context)
            self.assertCountEqual([place["uri"] for place in found], map(self.editor.uri, files))
        self.assertEqual(len(self.editor.ask("documentHighlight", "main.wy", "small")), 5)

    def test_renaming_changes_every_use(self) -> None:
        names = (
            "Shape Square area side Turn Left Right Stay Pair Item grow square by LIMIT enlarge "
            "numbers Boxed Content content total each amount turn angle small pair größe"
        )
        for name in names.split():
            word = re.compile(rf"\b{name}\b(?! metres)")
            expected = {file: word.sub(f"{name}_é2", self.editor.text(file)) for file in FILES}
            for file in FILES:
                if uses := list(word.finditer(self.editor.text(file))):
                    excerpt = self.editor.text(file)[uses[-1].start():]
                    self.assertEqual(self.renamed(file, excerpt, f"{name}_é2"), expected, name)

    def test_renaming_leaves_namesakes_alone(self) -> None:
        texts = self.renamed("main.wy", "degrees: 3", "left")
        self.assertIn("Left(left: Int), Right(degrees: Int)", texts["geometry/shapes.wy"])
        self.assertEqual(texts["main.wy"], self.editor.text("main.wy").replace("degrees", "left"))

    def test_a_rename_that_would_do_harm_is_refused(self) -> None:
        cases = [
            ("print", "say", "standard library"),
            ("to_string", "display", "trait of the standard library"),
            ("Int(numbers", "Whole", "standard library"),
            ("self.iter", "this", "word of the language"),
            ("shapes.LIMIT", "forms", "name of a file"),
            ("main()", "start", "where the program starts"),
            ("match", "choose", "no name here"),
            ("small", "while", "not reserved"),
            ("small", "two words", "one word"),
            ("small", "", "one word"),
            ("small", "Small", "an error at main.wy:19"),
            ("Boxed", "Dot", "defined twice"),
            ("Right", "Left", "defined twice"),
            ("pair:", "small", "main.wy:21"),
            ("total(self)", "iter", "main.wy:7"),
        ]
        for excerpt, new_name, reason in cases:
            with self.assertRaisesRegex(Refusal, reason, msg=excerpt):
                self.editor.ask("rename", "main.wy", excerpt, newName=new_name)
        with self.assertRaisesRegex(Refusal, "standard library"):
            self.editor.ask("prepareRename", "main.wy", "print")

    def test_a_silent_change_of_meaning_is_refused(self) -> None:
        self.editor.set_text("main.wy", "fn main() {\n  let a = 1\n  let b = 2\n  print(a + b)\n}")
        with self.assertRaisesRegex(Refusal, "change what `a` means at main.wy:4"):
            self.editor.ask("rename", "main.wy", "b = 2", newName="a")

    def test_a_rename_waits_for_a_use_that_an_error_hides(self) -> None:
        self.editor.replace("main.wy", "small.side", "unknown.side")
        with self.assertRaisesRegex(Refusal, "errors hide what `side` means at main.wy:21"):
            self.editor.ask("rename", "main.wy", "side: 2", newName="edge")
        self.assertIn("fn sum_up(", self.renamed("main.wy", "amount", "sum_up")["main.wy"])

    def test_renaming_covers_a_whole_project(self) -> None:
        self.write("withy.project", "")
        self.write("far/away.wy", "import geometry.shapes.{LIMIT}\npub const TWICE = 2 * LIMIT\n")
        changes = self.editor.ask("rename", "main.wy", "LIMIT", newName="MOST")["changes"]
        self.assertEqual(len(changes[self.editor.uri("far/away.wy")]), 2)

    def test_renaming_sees_a_change_on_disk_that_was_not_reported(self) -> None:
        self.hover("LIMIT")
        self.write("geometry/shapes.wy", "// Every place has moved.\n" + dedent(SHAPES))
        self.assertIn("const MOST", self.renamed("main.wy", "LIMIT", "MOST")["geometry/shapes.wy"])

    def test_symbols(self) -> None:
        document = self.editor.document("geometry/shapes.wy")
        symbols = self.editor.request("textDocument/documentSymbol", document)
        names = [symbol["name"] for symbol in symbols]
        self.assertEqual(names, ["Shape", "Square", "Turn", "Pair", "grow", "LIMIT"])
        self.assertEqual([member["name"] for member in symbols[1]["children"]], ["side", "area"])
        found = self.editor.request("workspace/symbol", {"query": "lmt"})
        files = map(self.editor.uri, ["geometry/shapes.wy", "unrelated.wy"])
        self.assertCountEqual([symbol["location"]["uri"] for symbol in found], files)
