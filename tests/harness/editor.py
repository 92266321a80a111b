"""A stand-in for an editor, which talks to `withy lsp`."""

import json
import queue
import re
import subprocess
import tempfile
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from textwrap import dedent
from typing import Any

from harness import Failure, process
from harness.command import CommandTest

Json = Any
Condition = Callable[[list[Json]], object]
CURSOR = "‸"


def frame(body: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def position_at(text: str, offset: int) -> Json:
    lines = re.split(r"\r\n|\r|\n", text[:offset])
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def offset_at(text: str, position: Json) -> int:
    """Fails on a position that is outside the text, or inside a character."""
    line_starts = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", text))]
    start: int = line_starts[position["line"]]
    units = re.split(r"[\r\n]", text[start:], maxsplit=1)[0].encode("utf-16-le")
    if 2 * position["character"] > len(units):
        raise Failure(f"{position} is past the end of its line")
    return start + len(units[:2 * position["character"]].decode("utf-16-le"))


def text_in(text: str, span: Json) -> str:
    return text[offset_at(text, span["start"]):offset_at(text, span["end"])]


def edited(text: str, edits: list[Json]) -> str:
    places = [(offset_at(text, edit["range"]["start"]), edit) for edit in edits]
    for start, edit in sorted(places, key=lambda place: -place[0]):
        text = text[:start] + edit["newText"] + text[offset_at(text, edit["range"]["end"]):]
    return text


class Refusal(Exception):
    def __init__(self, error: Json) -> None:
        super().__init__(error["message"])
        self.code: int = error["code"]


class Editor:
    """Files are named from `folder`."""

    def __init__(self, withy: Path, folder: Path, variables: Mapping[str, str]) -> None:
        self.folder = folder
        self.texts: dict[str, str] = {}
        self._versions: dict[str, int] = {}
        self._published: dict[str, Json] = {}
        self._last_id = 0
        self._log = tempfile.TemporaryFile()
        self.server = subprocess.Popen(
            [withy, "lsp"], env=process.environment(variables),
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._log,
        )
        self._inbox: queue.Queue[bytes | None] = queue.Queue()
        self._reader = threading.Thread(target=self._read_frames)
        self._reader.start()

    def _read_frames(self) -> None:
        assert self.server.stdout
        with self.server.stdout as output:
            while header := re.fullmatch(rb"Content-Length: (\d+)\r\n", output.readline()):
                output.readline()
                self._inbox.put(output.read(int(header[1])))
        self._inbox.put(None)

    def log(self) -> str:
        self._log.seek(0)
        return self._log.read().decode(errors="replace")

    def stop(self) -> None:
        assert self.server.stdin
        self.server.kill()
        self.server.wait()
        self._reader.join()
        self._log.close()
        with suppress(BrokenPipeError):
            self.server.stdin.close()

    # Messages

    def send_bytes(self, data: bytes) -> None:
        assert self.server.stdin
        self.server.stdin.write(data)
        self.server.stdin.flush()

    def send(self, message: Json) -> None:
        self.send_bytes(frame(json.dumps({"jsonrpc": "2.0", **message}).encode()))

    def receive(self) -> Json:
        try:
            body = self._inbox.get(timeout=process.DEFAULT_LIMIT_SECONDS)
        except queue.Empty:
            raise Failure(f"the server is silent; it had published {self._published}") from None
        if body is None:
            raise Failure(f"the server ended with status {self.server.wait()}\n{self.log()}")
        message = json.loads(body)
        if message.get("method") == "textDocument/publishDiagnostics":
            self._published[message["params"]["uri"]] = message["params"]
        return message

    def notify(self, method: str, params: Json) -> None:
        self.send({"method": method, "params": params})

    def request(self, method: str, params: Json) -> Json:
        self._last_id += 1
        self.send({"id": self._last_id, "method": method, "params": params})
        while (message := self.receive()).get("id") != self._last_id:
            continue
        if "error" in message:
            raise Refusal(message["error"])
        return message["result"]

    def initialize(self, options: Json = None) -> None:
        start = {"rootUri": self.folder.as_uri(), "initializationOptions": options}
        self.request("initialize", {**start, "capabilities": {}})
        self.notify("initialized", {})

    def shut_down(self) -> int:
        self.request("shutdown", None)
        self.notify("exit", None)
        return self.server.wait(process.DEFAULT_LIMIT_SECONDS)

    # Documents

    def uri(self, name: str) -> str:
        return (self.folder / name).as_uri()

    def document(self, name: str) -> Json:
        return {"textDocument": {"uri": self.uri(name)}}

    def text(self, name: str) -> str:
        return self.texts[name] if name in self.texts else (self.folder / name).read_text()

    def _next_version(self, name: str, text: str) -> Json:
        self.texts[name] = text
        self._versions[name] = self._versions.get(name, 0) + 1
        return {"uri": self.uri(name), "version": self._versions[name]}

    def open(self, name: str, text: str | None = None) -> None:
        text = self.text(name) if text is None else text
        document = {**self._next_version(name, text), "languageId": "withy", "text": text}
        self.notify("textDocument/didOpen", {"textDocument": document})

    def _change(self, name: str, text: str, change: Json) -> None:
        params = {"textDocument": self._next_version(name, text), "contentChanges": [change]}
        self.notify("textDocument/didChange", params)

    def set_text(self, name: str, text: str) -> None:
        self._change(name, text, {"text": text})

    def replace(self, name: str, old: str, new: str) -> None:
        text = self.texts[name]
        start = text.index(old)
        span = {"start": position_at(text, start), "end": position_at(text, start + len(old))}
        self._change(name, text.replace(old, new, 1), {"range": span, "text": new})

    def save(self, name: str) -> None:
        (self.folder / name).write_bytes(self.texts[name].encode())
        self.notify("textDocument/didSave", self.document(name))

    def close(self, name: str) -> None:
        del self.texts[name]
        self.notify("textDocument/didClose", self.document(name))

    def diagnostics(self, name: str, until: Condition | None = None) -> list[Json]:
        """Those of the present text, once they meet the condition."""
        while True:
            latest = self._published.get(self.uri(name), {})
            found: list[Json] = latest.get("diagnostics", [])
            if latest.get("version") == self._versions[name] and (not until or until(found)):
                return found
            self.receive()

    def ask_at(self, method: str, name: str, offset: int, **more: Json) -> Json:
        position = position_at(self.text(name), offset)
        params = {**self.document(name), "position": position, **more}
        return self.request(f"textDocument/{method}", params)

    def ask(self, method: str, name: str, excerpt: str, **more: Json) -> Json:
        """At the excerpt's CURSOR, or else at its start."""
        start = self.text(name).index(excerpt.replace(CURSOR, ""))
        return self.ask_at(method, name, start + max(excerpt.find(CURSOR), 0), **more)


class EditorTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.folder = self.folder.resolve() / "my wörk #1"
        self.folder.mkdir()

    def launch(self, variables: Mapping[str, str] | None = None) -> Editor:
        settings = {"XDG_CACHE_HOME": str(self.cache.parent), **(variables or {})}
        editor = Editor(self.executable, self.folder, settings)
        self.addCleanup(editor.stop)
        return editor

    def edit(self, text: str, variables: Mapping[str, str] | None = None) -> Editor:
        """Gives an editor in which the text is open as main.wy, and not saved."""
        editor = self.launch(variables)
        editor.initialize()
        editor.open("main.wy", dedent(text).removeprefix("\n"))
        return editor
