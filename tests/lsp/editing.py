"""Stands in for a person at an editor, who counts columns in UTF-16 as VS Code does."""

import re
import sys

from lsprotocol import types as lsp

COMMAND = [sys.executable, "-c", "from interpreter.cli import main; main()", "lsp"]


def units(text):
    return len(text.encode("utf-16-le")) // 2


def position(text, offset):
    before = re.split(r"\r\n|\n", text[:offset])
    return lsp.Position(len(before) - 1, units(before[-1]))


def offset(text, at):
    lines = re.findall(r"[^\n]*\n?", text)
    start = lines[at.line].encode("utf-16-le")[: 2 * at.character].decode("utf-16-le")
    return sum(map(len, lines[: at.line])) + len(start)


def applied(text, edits):
    spans = [(offset(text, x.range.start), offset(text, x.range.end), x.new_text) for x in edits]
    for start, end, new in sorted(spans, reverse=True):
        text = text[:start] + new + text[end:]
    return text


class Editor:
    def __init__(self, client, folder):
        self.client, self.folder = client, folder
        self.texts, self.version, self.heard = {}, 0, []

    def uri(self, name):
        return (self.folder / name).as_uri()

    def name(self, uri):
        return uri.removeprefix(self.folder.as_uri() + "/")

    def document(self, name):
        return lsp.TextDocumentIdentifier(self.uri(name))

    def text(self, name):
        return (
            self.texts[name] if name in self.texts else (self.folder / name).read_bytes().decode()
        )

    def save(self, name, text):
        (self.folder / name).write_bytes(text.encode())

    def type(self, name, text):
        """Opens the file with this text, or changes it to that. Nothing is saved."""
        self.version += 1
        if name in self.texts:
            document = lsp.VersionedTextDocumentIdentifier(self.version, self.uri(name))
            change = lsp.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(
                lsp.DidChangeTextDocumentParams(document, [change])
            )
        else:
            item = lsp.TextDocumentItem(self.uri(name), "yaml", self.version, text)
            self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        self.texts[name] = text

    def close(self, name):
        del self.texts[name]
        self.client.text_document_did_close(lsp.DidCloseTextDocumentParams(self.document(name)))

    async def fixes(self, name):
        """They are answered only once all checks are done."""
        whole = lsp.Range(lsp.Position(0, 0), lsp.Position(99_999, 0))
        params = lsp.CodeActionParams(self.document(name), whole, lsp.CodeActionContext([]))
        return await self.client.text_document_code_action_async(params)

    async def diagnostics(self, name):
        """None if none were ever sent."""
        await self.fixes(name)
        while not self.client.published.empty():
            self.heard.append(self.client.published.get_nowait())
        own = [list(each.diagnostics) for each in self.heard if each.uri == self.uri(name)]
        return own[-1] if own else None

    def marked(self, name, where):
        text = self.text(name)
        return text[offset(text, where.start) : offset(text, where.end)]

    def at(self, name, context):
        """The cursor stands at the `¦` of the first place that reads so."""
        text = self.text(name)
        found = text.index(context.replace("¦", "")) + context.index("¦")
        return {"text_document": self.document(name), "position": position(text, found)}

    def line(self, location):
        name = self.name(location.uri)
        return name, self.text(name).splitlines()[location.range.start.line].strip()
