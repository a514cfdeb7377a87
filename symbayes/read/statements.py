"""A problem file cut into its statements."""

from __future__ import annotations

import re
from typing import NamedTuple

PROSE = ("title", "text", "source")
GROUPINGS = ("partition", "exclusive", "exhaustive")
QUESTIONS = ("find", "prove", "decide")
_OTHERS = ("from", "let", "vary", "variable", "event", "background", "independent", "network", "table", "data")
KEYWORDS = (*PROSE, *GROUPINGS, *QUESTIONS, *_OTHERS)
_SYNONYMS = {
    **dict.fromkeys(("calculate", "compute", "determine", "evaluate", "work out", "what is"), "find"),
    **dict.fromkeys(("determine whether", "determine if", "decide whether", "decide if", "prove or disprove"), "decide"),
    **dict.fromkeys(("mutually exclusive", "disjoint"), "exclusive"),
    **{f"{word}{that}": "" for word in ("given", "suppose", "assume") for that in ("", " that")},
    **{"show": "prove", "mutually independent": "independent"},
}
_WORDS = "|".join(sorted([*KEYWORDS, *_SYNONYMS], key=len, reverse=True))
_KEYWORD = re.compile(rf"\s*({_WORDS})\b(?!\s*(?:[=<>~|*/^+]|implies\b|-\s))\s*[:：]?", re.IGNORECASE)
_ASKS = re.compile(r"=\s*\?")
_NUMBERING = r"(?:[a-z]|[ivx]{2,4}|\d{1,2})"
_LABEL = re.compile(rf"\s*(?:{_NUMBERING}[.)]|[•*])\s+(?=\S)")
# Before a longer formula, these could be a factor and a minus sign.
_DOUBTFUL_LABEL = re.compile(rf"\s*(?:\({_NUMBERING}\)|-)\s+")
_PLAIN_GIVEN = re.compile(r"(?:P|Pr|n)\([^()]*\)\s*=\s*[\d.]")
_LAST_CELL = re.compile(r"(?:[\t|;,]|  ) ?[\d.,/%?]{1,40}[\s|;,]{0,40}$")


class Entry(NamedTuple):
    """One statement: where it starts, where what follows its keyword starts, and where it ends."""

    keyword: str
    start: int
    body: int
    end: int


def _opening(line: str) -> tuple[str, int, int]:
    """The keyword of a statement's first line, and where the statement and its body start, past any label."""
    start = len(line) - len(line.lstrip())
    asks = _ASKS.search(line.partition("#")[0])
    if label := _LABEL.match(line):
        start = label.end()
    elif label := _DOUBTFUL_LABEL.match(line):
        if asks or _KEYWORD.match(line, label.end()) or _PLAIN_GIVEN.match(line, label.end()):
            start = label.end()
    keyword, body = "", start
    if found := _KEYWORD.match(line, start):
        keyword, body = _SYNONYMS.get(found[1].lower(), found[1].lower()), found.end()
    return keyword or ("find" if asks else ""), start if keyword else body, body


def _is_row(content: str, is_first: bool) -> bool:
    """Whether a line with no indent, as a spreadsheet pastes it, belongs to the table above."""
    cells = re.sub(r"\b\w+=\w+(?=\t)|\(\w+\)", "", content.partition("#")[0])
    if content[0] == "|" or re.search("[=~(]", cells) or _KEYWORD.match(content):
        return content[0] == "|"
    return bool(re.search(r"[\t|;,]|  ", cells) if is_first else "\t" in cells.strip() or _LAST_CELL.search(cells[-100:]))


def split_statements(text: str) -> tuple[str, list[Entry]]:
    """The statements, and the text with its comments blanked."""
    entries: list[Entry] = []
    kept, at, margin, prose = [], 0, None, False
    for line in text.split("\n"):
        content = line.lstrip()
        indent = len(line) - len(content)
        if content.startswith("#"):
            line = " " * len(line)
        elif content:
            margin = indent if margin is None else min(margin, indent)
            table = entries[-1] if entries and entries[-1].keyword == "table" else None
            if not (indent > margin or (table and _is_row(content, table.end <= table.body))):
                keyword, start, body = _opening(line)
                entries.append(Entry(keyword, at + start, at + body, at))
                prose = keyword in PROSE
            code, mark, comment = line.partition("#")
            prose |= entries[-1].keyword == "event" and ":" in code
            if mark and not prose:
                line = code + " " * (1 + len(comment))
            entries[-1] = entries[-1]._replace(end=at + len(line.rstrip(" ")))
        kept.append(line)
        at += len(line) + 1
    return "\n".join(kept), entries
