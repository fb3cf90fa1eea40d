"""How soon `rulesrun lsp` marks an edit, beside a check of the same text in this process.

Like VS Code, the editor asks for colours and the outline after each edit. An edit comes by itself,
or just as the last one is marked, when the server is busy with those colours, or it ends a burst of
typing, whose other texts are stale and should cost nothing.
"""

import asyncio
import random
import re
import sys
import time
from contextlib import suppress
from statistics import mean, median, quantiles

from _process import RULESRUN
from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient

from interpreter.diagnostics import RulesError
from interpreter.game import Options
from interpreter.read import data_folder, files, read_rules
from interpreter.testing import checking

EDITS = int(sys.argv[1]) if sys.argv[1:] else 40  # of each kind
KEYS, KEYSTROKE = 8, 0.1  # a burst, and the seconds from one key to the next
MOST_TIMES, SHARE = 2, 0.95
GAME = max(data_folder("rules").rglob("*.yaml"), key=lambda each: each.stat().st_size).resolve()


def checked(text):
    """The seconds that it takes."""
    start = time.perf_counter()
    with suppress(RulesError), files.with_unsaved({str(GAME): text}):
        checking.mistakes(read_rules(GAME), Options())
    return time.perf_counter() - start


def typed(text, chance, keys):
    """The text after each key, as more is typed behind one of its words. Most have a mistake."""
    at = chance.choice([word.end() for word in re.finditer(r"\w+", text)])
    more = chance.choice([" + 1 - 1", " and not", "xyzzy_on", " # later"])
    return [text[:at] + more[: count + 1] + text[at:] for count in range(keys)]


class Editor:
    def __init__(self):
        self.client, self.version = LanguageClient("benchmark", "1"), 0
        self.heard, self.asked = asyncio.Queue(), []
        self.client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda said: self.heard.put_nowait((said.version, time.perf_counter()))
        )

    async def open(self, text):
        await self.client.start_io(sys.executable, *RULESRUN, "lsp")
        await self.client.initialize_async(lsp.InitializeParams(lsp.ClientCapabilities()))
        item = lsp.TextDocumentItem(GAME.as_uri(), "yaml", 0, text)
        self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        await self.heard.get()

    async def edit(self, texts, is_patient):
        """The seconds from the last key to its diagnostics, and how many earlier keys got some."""
        client, document = self.client, lsp.TextDocumentIdentifier(GAME.as_uri())
        for number, text in enumerate(texts):
            if number:
                await (self.heard.get() if is_patient else asyncio.sleep(KEYSTROKE))
                await asyncio.sleep(0.01 if is_patient else 0)  # until the colours are begun
            self.version += 1
            start = time.perf_counter()
            changed = lsp.VersionedTextDocumentIdentifier(self.version, document.uri)
            change = lsp.TextDocumentContentChangeWholeDocument(text)
            client.text_document_did_change(lsp.DidChangeTextDocumentParams(changed, [change]))
            self.asked += [
                client.text_document_semantic_tokens_full(lsp.SemanticTokensParams(document)),
                client.text_document_document_symbol(lsp.DocumentSymbolParams(document)),
            ]
        earlier = 0
        while (heard := await self.heard.get())[0] != self.version:
            earlier += 1
        # The server must be at rest while the check is timed.
        await asyncio.gather(*map(asyncio.wrap_future, self.asked), return_exceptions=True)
        self.asked.clear()
        return heard[1] - start, earlier

    async def close(self):
        await self.client.shutdown_async(None)
        self.client.exit(None)
        await self.client.stop()


async def main():
    text, chance, editor = GAME.read_text(encoding="utf-8"), random.Random(1), Editor()
    await editor.open(text)
    whole = median(checked(text) for _ in range(5))
    print(f"{GAME.name}, {text.count(chr(10))} lines: a check takes {whole:.2f} s")
    shares = []
    kinds = {"single edits": 1, "edits while colouring": 2, f"bursts of {KEYS} keys": KEYS}
    for name, keys in kinds.items():
        ratios, earlier = [], 0
        for _ in range(EDITS):
            texts = typed(text, chance, keys)
            wait, answered = await editor.edit(texts, is_patient=keys < KEYS)
            ratios.append(wait / checked(texts[-1]))
            earlier += answered
        share = sum(each <= MOST_TIMES for each in ratios) / EDITS
        shares.append(share)
        print(
            f"{EDITS} {name}: {share:.0%} within {MOST_TIMES} times that text's check;"
            f" median {median(ratios):.2f} times,"
            f" 95th percentile {quantiles(ratios, n=20)[-1]:.2f} times"
        )
    print(f"{earlier} of the {EDITS * (KEYS - 1)} texts within a burst were checked to the end")
    print(f"of all edits, {mean(shares):.0%} are within {MOST_TIMES} times; the aim is {SHARE:.0%}")
    await editor.close()
    return int(mean(shares) < SHARE)


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
