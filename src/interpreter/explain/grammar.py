"""What English, German and French do by rule, so that neither phrases nor authors need say it."""

from __future__ import annotations

import re

from interpreter.explain.prose import CLOSE, OPEN

_VOWEL = f"(?={OPEN}?[aeiouàâéèêëîïôœAEIOUÉ])"
_WORD = f"(?<![\\w{OPEN}’'-])"  # a word of ours begins here
_JOINS = {
    "en": [
        (f"{_WORD}a (?={OPEN}(?i:[aeio]|u(?!ni|s)))", "an "),
        (
            r"\b(?:[Tt]he|[Aa]n?) (?=\[(?:the|that) )",
            "",
        ),  # an event's "the {card}", around a retold value
    ],
    "de": [
        (f"{_WORD}([Vv]o)n dem ", r"\1m "),
        (f"{_WORD}([AaIi])n dem ", r"\1m "),
        (f"{_WORD}([Zz]u) de([mr]) ", r"\1\2 "),
        (f"{_WORD}bis zu (?=\\d)", "bis "),
    ],
    "fr": [
        (f"{_WORD}([Ll])[ea] {_VOWEL}", r"\1’"),
        (f"{_WORD}([Dd]|[Qq]u|[Nn])e {_VOWEL}", r"\1’"),
        (f"{_WORD}([Cc]e) {_VOWEL}", r"\1t "),
        (f"{_WORD}([Ss])i (?=ils? )", r"\1’"),
        (f"{_WORD}([Dd])e le ", r"\1u "),
        (f"{_WORD}([Dd])e les ", r"\1es "),
        (f"{_WORD}à le ", "au "),
        (f"{_WORD}à les ", "aux "),
    ],
}
_AUTHORS = re.compile(f"(?<={OPEN})[^{CLOSE}]*")

# An English name that has one of these words, or ends like a participle, is no plain noun.
_SMALL_WORDS = re.compile(
    r"\b(a|an|the|to|from|at|in|on|by|for|with|up|down|over|under|before|after|is|are|has|can|may"
    r"|must|not|no|all|any|each|so|left|right|more|less|most|least|best|first|last|next|previous"
    r"|this|that|other|own|here|there|now|inside|outside|forwards?|backwards?|midway|high|low"
    r"|old|new|quiet|shows|how|who|what|where|which|many|much"
    r"|of|them|ours|theirs|active|furthest|nearest|one|mine|far|near|ahead|behind|kept|free|open)$"
    r"|^(to|from|at|in|on|by|for|with|is|are|has|can|may|must|not|no|a|an|the|how|your)\b"
    r"|\b(to|on|in|at|after|by|for)\b"
    r"|(\w\w[^e\W]ed|\w{3}ing|\b(led|won|lost|held|drawn|taken|seen|shown|thrown|chosen|given"
    r"|hidden|known|sought|found|spent|paid|built|sold|bought|dealt|done|left|used))$"
)
_PLURAL = re.compile(r"([^sui]s|\bdice|men)$")


def joined(text: str, language: str) -> str:
    """With neighbouring words fitted to each other: "an owl", "vom", "du"."""
    names = iter(_AUTHORS.findall(text))
    text = _AUTHORS.sub(lambda name: name[0].replace(" ", "_"), text)  # so that no rule fits inside
    for pattern, replacement in _JOINS.get(language, ()):
        text = re.sub(pattern, replacement, text)
    return _AUTHORS.sub(lambda _: next(names), text)


def english_gender(word: str) -> str:
    """A guess at how a name goes into a sentence. If it is wrong, it costs only an article."""
    if word[:1].isupper():
        return "name"
    head = re.sub(r" (left|rolled|of .*)$", "", word)
    if len(word) < 3 or _SMALL_WORDS.search(head):
        return "none"
    return "plural" if _PLURAL.search(head) else "n"


def dative_plural(plural: str) -> str:
    """In German."""
    return f"{plural}n" if re.fullmatch(r"\S+(e|er|el)", plural) else plural
