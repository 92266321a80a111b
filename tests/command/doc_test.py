"""`withy doc`: what its pages show, where their links lead, and that text stays text."""

import json
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote

from harness.command import HELLO, CommandTest

SHAPES = """
    // Plane figures.
    import std.time as clock

    /// Has an area.
    pub trait Shape {
      /// In square metres.
      fn area(self) -> F64
        ensures result >= 0.0
      fn is_large(self) -> Bool { self.area() > 9.0 }
    }

    /// Round. See `Shape.area`, and `radius`.
    pub struct Circle: Shape {
      radius: F64 = 1.0
      invariant self.radius >= 0.0
      fn area(self) -> F64 { 3.0 * self.radius * self.radius }
      fn radius(self) -> F64 { self.radius }
    }

    pub actor Painter {
      be paint(shape: val Circle, within: clock.Duration) {}
      fn rinse(inout self) {}
    }

    pub fn first[Circle](items: Array[Circle]) -> Circle
      requires items.len() > 0
    { items[0] }

    fn secret() {}
    """
MAIN = """
    import geometry.shapes.{Circle as Disc}

    extend String { fn as_disc(self) -> Disc { Disc() } }
    fn unit() -> Disc { Disc() }
    fn main() {}
    """


class Page(HTMLParser):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.text = ""
        self.tags: set[str] = set()
        self.ids: list[str] = []
        self.links: list[str] = []
        self.attributes: set[str] = set()
        self.open: list[str] = []
        self.feed(path.read_text())
        assert not self.open, f"{path.name} leaves {self.open} open"

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)
        self.ids += [value or "" for name, value in attrs if name == "id"]
        self.links += [value or "" for name, value in attrs if name in ("href", "src")]
        if tag not in ("meta", "link", "input"):
            self.open.append(tag)

    def handle_endtag(self, tag: str) -> None:
        assert self.open.pop() == tag, f"</{tag}> closes something else"

    def handle_data(self, data: str) -> None:
        self.text += data


def search_rows(site: Path) -> list[list[str]]:
    lines = (site / "withy-index.js").read_text().splitlines()[1:-1]
    return [json.loads(line.rstrip(",")) for line in lines]


class DocTest(CommandTest):
    def document(self, *words: str) -> Path:
        ran = self.withy("doc", *words).expect_status(0)
        return (self.folder / ran.stdout.rstrip("\n")).parent

    def document_project(self) -> Path:
        self.write("withy.project", "")
        self.write("geometry/shapes.wy", SHAPES)
        self.write("main.wy", MAIN)
        return self.document()

    def assert_links_lead_somewhere(self, site: Path) -> None:
        pages = {path.name: Page(path) for path in site.glob("*.html")}
        links = {(name, link) for name, page in pages.items() for link in page.links if link}
        links |= {("index.html", row[3]) for row in search_rows(site)}
        reached = set()
        for name, link in links:
            file, _, anchor = map(unquote, link.partition("#"))
            self.assertTrue((site / (file or name)).is_file(), f"{link} in {name}")
            self.assertTrue(not anchor or anchor in pages[file or name].ids, f"{link} in {name}")
            reached.add(file)
        self.assertLessEqual(set(pages), reached)
        for name, page in pages.items():
            self.assertEqual(len(page.ids), len(set(page.ids)), f"an anchor repeats in {name}")

    def test_a_project_and_the_library_link_up(self) -> None:
        site = self.document_project()
        self.assertEqual(site, self.folder / "build/doc")
        self.assert_links_lead_somewhere(site)
        circle = "type.geometry.shapes.Circle.html"
        for name, target in [
            ("module.main.html", circle),
            ("type.std.prelude.String.html", circle),
            ("type.geometry.shapes.Shape.html", circle),
            ("type.geometry.shapes.Painter.html", "type.std.time.Duration.html"),
            (circle, "type.geometry.shapes.Shape.html#is_large"),
            (circle, "type.geometry.shapes.Shape.html#area"),
        ]:
            self.assertIn(target, Page(site / name).links, name)

    def test_pages_show_signatures_contracts_and_comments(self) -> None:
        site = self.document_project()
        for name, words in [
            ("index", "Plane figures."),
            ("module.main", "fn unit() -> Disc"),
            ("module.geometry.shapes", "fn first[Circle](items: Array[Circle]) -> Circle"),
            ("module.geometry.shapes", "requires items.len() > 0"),
            ("type.geometry.shapes.Shape", "ensures result >= 0.0"),
            ("type.geometry.shapes.Circle", "invariant self.radius >= 0.0"),
            ("type.geometry.shapes.Circle", "radius: F64 = 1.0"),
            ("type.geometry.shapes.Circle", "In square metres."),
        ]:
            self.assertIn(words, Page(site / f"{name}.html").text)
        # There `Circle` is a type parameter, and so no link.
        self.assertIn("Array</a>[Circle]", (site / "module.geometry.shapes.html").read_text())

    def test_private_names_are_left_out(self) -> None:
        site = self.document_project()
        names = {row[0] for row in search_rows(site)}
        self.assertLessEqual({"Painter.paint", "Array.push", "String.as_disc"}, names)
        self.assertFalse({"secret", "Painter.rinse", "String.data", "Array.render"} & names)
        self.assertNotIn("secret", Page(site / "module.geometry.shapes.html").text)
        self.assertNotIn("Render", Page(site / "type.std.prelude.Array.html").text)

    def test_the_library_alone(self) -> None:
        site = self.document("--std", "-o", "my pages/std")
        self.assertEqual(site, self.folder / "my pages/std")
        links = Page(site / "type.std.prelude.Int.html").links
        self.assertIn("type.std.prelude.Integer.html#abs", links)
        summaries = {row[0]: row[5] for row in search_rows(site)}
        self.assertEqual(summaries["std.fs"], "Files and folders.")

    def test_text_stays_text(self) -> None:
        name = '<i a="b">&#?.wy'
        self.write(name, r"""
            // <b>About</b> "it"

            /// *Takes* a Vec<T> & <u onclick="x">more</u>, `<s>` or [this](javascript:x).
            ///
            /// <script>x()</script>
            ///
            /// ```
            /// print("</pre><q>") // <q>
            /// ```
            pub fn größe(text: String = "</code><q>&amp;") requires text < "<q>" {}
            """)
        site = self.document(name)
        self.assert_links_lead_somewhere(site)
        page = Page(site / f"module.{name[:-3]}.html")
        self.assertFalse({"i", "b", "u", "s", "q"} & page.tags)
        self.assertIn("em", page.tags)
        self.assertNotIn("onclick", page.attributes)
        self.assertNotIn("javascript:x", page.links)
        for words in (name, "<b>About</b>", "Vec<T> &", "<script>x()</script>", '"</pre><q>"'):
            self.assertIn(words, page.text)
        self.assertIn('text: String = "</code><q>&amp;"', page.text)
        summaries = {row[0]: row[5] for row in search_rows(site)}
        expected = 'Takes a Vec<T> & <u onclick="x">more</u>, <s> or this.'
        self.assertEqual(summaries["größe"], expected)

    def test_a_file_brings_its_imports_and_a_second_run_drops_old_pages(self) -> None:
        self.write("geometry/shapes.wy", SHAPES)
        self.write("main.wy", MAIN)
        site = self.document("main.wy")
        self.assertTrue((site / "module.geometry.shapes.html").exists())
        self.write("build/doc/CNAME", "kept")
        self.write("main.wy", HELLO)
        self.document("main.wy")
        self.assertEqual(list(site.glob("*geometry*")), [])
        self.assertTrue((site / "CNAME").exists())

    def test_a_folder_with_other_files_is_refused(self) -> None:
        mine = self.write("site/index.html", "mine")
        self.assert_one_error(self.withy("doc", "--std", "-o", "site"), "did not write")
        self.assertEqual(mine.read_text(), "mine")

    def test_mistakes_are_reported_and_nothing_is_written(self) -> None:
        self.write("broken.wy", "pub fn (")
        self.write("lonely.wy", "import absent")
        self.write("lost.wy", "import std.absent")
        for line, words, status in [
            ("doc broken.wy", "broken.wy:1:8: error", 1),
            ("doc lonely.wy", "lonely.wy:1:1: error", 1),
            ("doc lost.wy", "no module `std.absent`", 1),
            ("doc absent.wy", "no such file", 1),
            ("doc --std -o lost.wy", "cannot make the folder", 1),
            ("doc", "needs a file or `--std`", 2),
            ("doc --std lost.wy", "one file", 2),
            ("check --std lost.wy", "only `withy doc`", 2),
        ]:
            with self.subTest(line):
                self.assert_one_error(self.withy(*line.split()), words, status)
        self.assertFalse((self.folder / "build").exists())
