"""A made-up language with no Latin letter, so that whatever is not in the catalogue stands out."""

import re
import string
import unicodedata
from io import BytesIO
from pathlib import Path

from babel.messages.pofile import read_po, write_po

from interpreter.game import Options
from interpreter.limits import Limits
from interpreter.read import read_rules
from interpreter.read.copies import copy_of
from interpreter.translation import update

CYRILLIC = "абцдефгхийклмнопщрстувшжыз"


def garbled(message, letters=CYRILLIC):
    """Every letter is replaced, but for those of placeholders."""
    table = str.maketrans(string.ascii_letters, letters + letters.upper())
    said, within, at = [], ["text"], 0
    while at < len(message):
        rest, is_choice = message[at:], within[-1] == "choice"
        if is_choice and (found := re.match(r"\s*(offset:\d+\s*)?=?[\w.-]+\s*\{", rest)):
            within.append("text")
        elif found := re.match(r"\{\s*[\w.]+\s*,\s*(plural|selectordinal|select)\s*,", rest):
            within.append("choice")
        elif within[1:] and (found := re.match(r"\s*\}" if is_choice else r"\}", rest)):
            within.pop()
        else:
            found = re.match(r"\{[^{}]*\}", rest)
        said.append(found[0] if found else _plain(rest[0]).translate(table))
        at += found.end() if found else 1
    return "".join(said)


def _plain(letter):
    return unicodedata.normalize("NFD", letter)[0] if letter.isalpha() else letter


def fill(path, translate=garbled):
    """Does what a translator does in a PO editor, to each message that is still empty."""
    catalog = read_po(BytesIO(Path(path).read_bytes()))
    for message in catalog:
        message.flags -= {"python-format", "python-brace-format"}
        if message.id and not message.string:
            message.string = translate(message.id)
    with open(path, "wb") as file:
        write_po(file, catalog)


def write_pseudo(rule_file, folder, language="qps", letters=CYRILLIC):
    """Copies the game there, with a whole catalogue. `letters` are the 26 that replace a to z."""
    rules = read_rules(rule_file)
    path = Path(folder) / rules.paths[0].name
    if not path.exists():
        for place, text in copy_of(rules, path, Limits()).items():
            place.write_bytes(text if isinstance(text, bytes) else text.encode())
    made = update(read_rules(path), language, Options())
    made.path.write_text(made.text, "utf-8")
    fill(made.path, lambda message: garbled(message, letters))
    return path


def leaks(text):
    """The Latin words. A lone letter is none: it names a key, or the column of a board."""
    return sorted(set(re.findall(r"[A-Za-z_]*[A-Za-z]{2}[A-Za-z_]*", text)))
