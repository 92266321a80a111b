"""What `withy lsp` says of a document as it is typed, and when it is saved."""

import os

from harness.editor import Editor, EditorTest, Json, text_in

ERROR, WARNING, INFORMATION, HINT = 1, 2, 3, 4

CONTRACTS = """
    pub fn next(n: U8) -> Int ensures result > 0 { Int(n) + 1 }
    pub fn share(people: Int) -> Int requires people >= 0 { 100 / people }
"""


def marked(editor: Editor, name: str, diagnostics: list[Json]) -> list[tuple[int, str]]:
    return [(item["severity"], text_in(editor.text(name), item["range"])) for item in diagnostics]


def current(editor: Editor) -> list[tuple[int, str]]:
    return marked(editor, "main.wy", editor.diagnostics("main.wy"))


class AsYouType(EditorTest):
    def test_an_error_comes_and_goes_in_a_file_with_no_main(self) -> None:
        editor = self.edit("pub fn double(count: Int) -> Int { cuont * 2 }\n")
        self.assertEqual(current(editor), [(ERROR, "cuont")])
        self.assertIn("hint: did you mean `count`?", editor.diagnostics("main.wy")[0]["message"])
        editor.replace("main.wy", "cuont", "let unused = 1; count")
        self.assertEqual(current(editor), [(WARNING, "unused")])
        editor.replace("main.wy", "let unused = 1; ", "")
        self.assertEqual(current(editor), [])

    def test_a_broken_body_hides_only_its_own_other_errors(self) -> None:
        editor = self.edit("""
            fn first() -> Int {
              let = 3
              lost
            }
            fn second() -> Int { first() + missing }
        """)
        self.assertEqual(current(editor), [(ERROR, "="), (ERROR, "missing")])

    def test_a_broken_declaration_has_no_echo(self) -> None:
        editor = self.edit("fn first(a Int) {}\nfn main() { first(1) }\n")
        self.assertEqual(current(editor), [(ERROR, "Int")])

    def test_columns_count_utf16_units_whatever_the_line_endings(self) -> None:
        editor = self.edit("")
        for start in ("", "\ufeff"):
            for ending in ("\n", "\r\n", "\r"):
                lines = [f'{start}fn main() {{ print("😀é" + größe)', '\tprint("😀${wrong}") }']
                editor.set_text("main.wy", ending.join(lines))
                self.assertEqual(current(editor), [(ERROR, "größe"), (ERROR, "wrong")])
                editor.replace("main.wy", "größe", '"𝄞"')
                editor.replace("main.wy", "wrong", "1} ${other")
                self.assertEqual(current(editor), [(ERROR, "other")])

    def test_an_import_sees_unsaved_text_until_it_is_closed(self) -> None:
        self.write("shapes.wy", "pub fn area() -> Int { 1 }\n")
        editor = self.edit("import shapes\nfn main() { print(shapes.area()) }\n")
        self.assertEqual(current(editor), [])
        editor.open("shapes.wy")
        editor.replace("shapes.wy", "area", "size")
        found = editor.diagnostics("main.wy", until=len)
        self.assertEqual(marked(editor, "main.wy", found), [(ERROR, "area")])
        editor.close("shapes.wy")
        editor.diagnostics("main.wy", until=lambda found: not found)

    def test_a_module_that_was_never_saved_can_be_imported(self) -> None:
        editor = self.edit("import fresh\nfn main() { fresh.greet() }\n")
        self.assertEqual(current(editor), [(ERROR, "fresh")])
        editor.open("fresh.wy", 'pub fn greet() { print("hi") }\n')
        editor.diagnostics("main.wy", until=lambda found: not found)

    def test_an_error_in_another_file_is_shown_at_its_import(self) -> None:
        self.write("shapes.wy", "\npub fn area() -> Int { true }\n")
        editor = self.edit("import shapes.{area}\nfn main() { print(area()) }\n")
        self.assertEqual(current(editor), [(ERROR, "shapes")])
        related = editor.diagnostics("main.wy")[0]["relatedInformation"]
        self.assertEqual(related[0]["location"]["uri"], editor.uri("shapes.wy"))

    def test_imports_start_at_the_root_of_a_project(self) -> None:
        self.write("withy.project", "")
        self.write("geometry/units.wy", "pub const METRE = 1\n")
        editor = self.edit("")
        editor.open("geometry/area.wy", "import geometry.units\npub const AREA = units.METRE\n")
        self.assertEqual(editor.diagnostics("geometry/area.wy"), [])

    def test_a_document_need_not_be_a_file(self) -> None:
        editor = self.edit("")
        document = {"uri": "untitled:Untitled-1", "version": 1, "text": "fn main() { nothing }"}
        editor.notify("textDocument/didOpen", {"textDocument": document})
        while (published := editor.receive()["params"])["uri"] != document["uri"]:
            continue
        self.assertIn("`nothing`", published["diagnostics"][0]["message"])


class OnSave(EditorTest):
    def saved(self, editor: Editor) -> list[tuple[int, str]]:
        editor.save("main.wy")
        return marked(editor, "main.wy", editor.diagnostics("main.wy", until=len))

    def test_verdicts_last_until_the_next_edit(self) -> None:
        editor = self.edit(CONTRACTS)
        self.assertEqual(self.saved(editor), [(ERROR, "100 / people"), (HINT, "next")])
        self.assertIn("people = 0", editor.diagnostics("main.wy")[0]["message"])
        editor.replace("main.wy", ">= 0", "> 0")
        self.assertEqual(current(editor), [])
        self.assertEqual(self.saved(editor), [(HINT, "next"), (HINT, "share")])

    def test_saving_runs_no_code_that_has_effects(self) -> None:
        editor = self.edit(f"""
            import std.fs
            pub fn share(people: Int) -> Int requires people >= 0 {{
              let _ = fs.write_text("{self.folder}/written", "")
              100 / people
            }}
        """)
        self.assertIn((INFORMATION, "100 / people"), self.saved(editor))
        self.assertFalse((self.folder / "written").exists())

    def test_requests_are_answered_while_the_solver_works_and_an_edit_ends_it(self) -> None:
        pipe = self.folder / "solving"
        os.mkfifo(pipe)
        self.write_script("bin/z3", f"exec sleep 600 >'{pipe}'")
        path = f"{self.folder}/bin:{os.environ['PATH']}"
        editor = self.edit(CONTRACTS, {"PATH": path})
        editor.save("main.wy")
        with pipe.open() as solver:
            self.assertIn("fn next", editor.ask("hover", "main.wy", "next")["contents"]["value"])
            editor.replace("main.wy", "100", "200")
            self.assertEqual(solver.read(), "")
        self.assertEqual(editor.shut_down(), 0)

    def test_a_missing_solver_is_named(self) -> None:
        editor = self.edit(CONTRACTS, {"PATH": str(self.folder)})
        self.assertEqual(self.saved(editor), [(WARNING, "")])
        self.assertIn("z3", editor.diagnostics("main.wy")[0]["message"])

    def test_saving_finds_the_errors_that_need_instantiation(self) -> None:
        editor = self.edit("""
            enum List { Nil, Cons(Int, List) }
            @inplace fn grow(list: List) -> List { Cons(1, list) }
            fn main() { print(grow(Nil)) }
        """)
        self.assertEqual(current(editor), [])
        self.assertEqual(self.saved(editor), [(ERROR, "Cons(1, list)")])
