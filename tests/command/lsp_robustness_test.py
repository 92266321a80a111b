"""`withy lsp` outlives bad messages and mangled programs, and gives back its memory."""

import json
import os
import random
import re
from contextlib import suppress
from pathlib import Path

from harness import ROOT, Failure, process
from harness.editor import Editor, EditorTest, Json, Refusal, frame, text_in

MANGLINGS = int(os.environ.get("LSP_MANGLINGS", "12"))
EDITS = int(os.environ.get("LSP_EDITS", "100"))
SEED = int(os.environ.get("LSP_SEED", "1"))

PARSE_ERROR, INVALID_REQUEST, UNKNOWN_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602
AT_A_POSITION = (
    "hover definition documentHighlight references prepareRename rename signatureHelp completion"
).split()
OF_A_DOCUMENT = ["documentSymbol", "formatting"]
PROGRAM = "fn twice(n: Int) -> Int { n * 2 }\nfn main() { print(twice(1)) }\n"


def mangle(chance: random.Random, text: str) -> str:
    words = re.findall(r"\w+|\s+|.", re.sub(r"//.*\n", "\n", text))
    for _ in range(chance.randint(0, 6)):
        at = chance.randrange(len(words) + 1)
        strays = [chance.choice(words or ["x"]), chance.choice('(){}[].,:|"\n😀\r'), ""]
        words[at:at + chance.choice([0, 1, 1, 2, 9])] = [chance.choice(strays)]
    return "".join(words[:chance.randint(0, len(words))] if chance.random() < 0.3 else words)


def spoil(chance: random.Random, value: Json) -> Json:
    if isinstance(value, dict) and value and chance.random() < 0.85:
        key = chance.choice(sorted(value))
        return {**value, key: spoil(chance, value[key])}
    if isinstance(value, list) and chance.random() < 0.85:
        return [spoil(chance, item) for item in value]
    return chance.choice([None, True, -1, 2**62, 0.5, "", "\0", "%", "file:///%zz%00", [], {}])


class Sanitized(EditorTest):
    """At a clean end, the sanitizer has also found no leak."""

    def setUp(self) -> None:
        super().setUp()
        self.executable = self.build / "sanitized/withy"

    def assert_ends_cleanly(self, editor: Editor) -> None:
        self.assertEqual((editor.shut_down(), editor.log()), (0, ""))

    def test_a_bad_frame_gets_an_error_and_costs_only_itself(self) -> None:
        editor = self.edit(PROGRAM)
        editor.diagnostics("main.wy")
        for data, code in (
            (b"nonsense\r\n\r\n", PARSE_ERROR),
            (b"Content-Length: -5\r\n\r\n{}", PARSE_ERROR),
            (b"Content-Length: 99999999999999999999999\r\n\r\n" + b"x" * 10**6, INVALID_REQUEST),
            (b"content-length:3\nContent-Type: any\n\n[1, 2, 3]", PARSE_ERROR),
            (frame(b""), PARSE_ERROR),
            (frame(b'"\xff"'), PARSE_ERROR),
            (frame(b"[" * 10**5), PARSE_ERROR),
            (frame(b"[]"), INVALID_REQUEST),
            (frame(b'{"id": {}, "method": "shutdown"}'), INVALID_REQUEST),
            (frame(b'{"id": 0, "method": "initialize"}'), INVALID_REQUEST),
            (frame(b'{"id": "a", "method": "dance"}'), UNKNOWN_METHOD),
            (frame(b'{"id": 0, "method": "textDocument/hover"}'), INVALID_PARAMS),
        ):
            editor.send_bytes(data)
            self.assertEqual(editor.receive()["error"]["code"], code, data[:60])
            self.assertIsNotNone(editor.ask("hover", "main.wy", "twice"), data[:60])
        self.assert_ends_cleanly(editor)

    def test_half_a_surrogate_pair_does_not_lose_an_edit(self) -> None:
        editor = self.edit('fn main() { print("\ud83d \\\\ud83d 😀 \ude00" + wrong) }')
        self.assertEqual(editor.diagnostics("main.wy")[0]["range"]["start"]["character"], 37)
        self.assert_ends_cleanly(editor)

    def test_a_stream_of_mangled_frames(self) -> None:
        chance = random.Random(SEED)
        whole = frame(b'{"id": 1, "method": "\\ud83d\\ude00"}').decode()
        stream = "".join(mangle(chance, whole) for _ in range(200 * MANGLINGS))
        ran = process.run([self.executable, "lsp"], self.folder, stdin=stream)
        self.assertEqual((ran.status, ran.stderr), (1, ""))
        self.assertGreater(ran.stdout.count("must come first"), MANGLINGS)

    def test_parameters_of_the_wrong_shape(self) -> None:
        chance = random.Random(SEED)
        editor = self.edit(PROGRAM)
        position = {"line": 0, "character": 4}
        span = {"start": position, "end": {"line": 1, "character": 0}}
        listed = [{"uri": editor.uri("other.wy")}]
        params = {
            "textDocument": {"uri": editor.uri("main.wy"), "version": 1, "text": PROGRAM},
            "position": position, "newName": "other", "query": "t", "changes": listed,
            "contentChanges": [{"range": span, "text": "é"}],
            "event": {"added": listed, "removed": listed},
        }
        notices = [f"textDocument/did{verb}" for verb in ("Open", "Change", "Close", "Open")]
        notices += ["workspace/didChangeWatchedFiles", "workspace/didChangeWorkspaceFolders"]
        requests = [f"textDocument/{name}" for name in AT_A_POSITION + OF_A_DOCUMENT]
        messages = [{"id": "ignored", "method": name} for name in requests]
        messages += [{"method": name} for name in notices] * 4
        bodies = [
            {**chance.choice(messages), "params": spoil(chance, spoil(chance, params))}
            for _ in range(8 * MANGLINGS)
        ]
        editor.send_bytes(b"".join(frame(json.dumps(body).encode()) for body in bodies))
        self.assert_ends_cleanly(editor)

    def ask_everything(self, editor: Editor, chance: random.Random) -> None:
        text = editor.text("main.wy")
        for diagnostic in editor.diagnostics("main.wy"):
            text_in(text, diagnostic["range"])
        for method in OF_A_DOCUMENT:
            editor.request(f"textDocument/{method}", editor.document("main.wy"))
        editor.request("workspace/symbol", {"query": "e"})
        offsets = [len(text), *(word.end() for word in re.finditer(r"\w+|[.(,]", text))]
        for method in AT_A_POSITION:
            checks_again = method in ("references", "rename", "completion")
            for offset in chance.choices(offsets, k=2 if checks_again else 30):
                with suppress(Refusal):
                    editor.ask_at(method, "main.wy", offset, newName=chance.choice(["i", "Some"]))

    def test_every_request_on_mangled_programs(self) -> None:
        chance = random.Random(SEED)
        programs = sorted((ROOT / "tests/programs").rglob("*.wy"))
        editor = self.edit("")
        for _ in range(MANGLINGS):
            text = mangle(chance, chance.choice(programs).read_text(errors="replace")[:6000])
            editor.set_text("main.wy", text)
            try:
                self.ask_everything(editor, chance)
            except Failure as failure:
                raise Failure(f"{failure}\nin this text:\n{text}") from None
        self.assert_ends_cleanly(editor)


def resident_kilobytes(editor: Editor) -> int:
    status = Path(f"/proc/{editor.server.pid}/status").read_text()
    return int(re.findall(r"VmRSS:\s*(\d+)", status)[0])


class Session(EditorTest):
    def test_memory_stays_flat(self) -> None:
        editor = self.edit(PROGRAM)
        sizes = []
        for count in range(EDITS):
            editor.replace("main.wy", *(("* 2", "* n.") if count % 2 == 0 else ("* n.", "* 2")))
            editor.diagnostics("main.wy")
            editor.ask(("hover", "completion", "references")[count % 3], "main.wy", "twice(1)")
            sizes.append(resident_kilobytes(editor))
        early, late = max(sizes[:30]), max(sizes[-30:])
        self.assertLess(late, early + 2048, f"{early} KiB at first")

    def test_a_request_about_a_pipe_is_refused(self) -> None:
        os.mkfifo(self.folder / "pipe.wy")
        editor = self.edit("")
        with self.assertRaisesRegex(Refusal, "plain file"):
            editor.request("textDocument/documentSymbol", editor.document("pipe.wy"))

    def test_the_status_says_whether_the_session_was_shut_down(self) -> None:
        editor = self.launch()
        with self.assertRaisesRegex(Refusal, "`initialize` must come first"):
            editor.request("workspace/symbol", {})
        editor.notify("exit", None)
        self.assertEqual(editor.server.wait(), 1)
        self.assertEqual(self.withy("lsp").status, 1)
        self.assertEqual(self.edit(PROGRAM).shut_down(), 0)
        self.assert_one_error(self.withy("lsp", "main.wy"), "takes no file", status=2)
