"""A problem file cut into its statements."""

from __future__ import annotations

import re
from typing import NamedTuple

PROSE = ("title", "text", "source")
GROUPINGS = ("partition", "exclusive", "exhaustive")
QUESTIONS = ("find", "prove", "decide")
_OTHERS = ("from", "let", "vary", "variable", "event", "background", "independent", "network", "table", "data")
KEYWORDS = (*PROSE, *GROUPINGS, *QUESTIONS, *_OTHERS)
_KEYWORD = re.compile(rf"\s*({'|'.join(KEYWORDS)})\b(?!\s*(?:[=<>~|*/^+]|implies\b|-\s))\s*[:：]?", re.IGNORECASE)


class Entry(NamedTuple):
    """One statement: where it starts, where what follows its keyword starts, and where it ends."""

    keyword: str
    start: int
    body: int
    end: int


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
            continues = indent > margin or (entries and entries[-1].keyword == "table" and content[0] == "|")
            if not continues:
                found = _KEYWORD.match(line)
                keyword = found[1].lower() if found else ""
                entries.append(Entry(keyword, at + indent, at + (found.end() if found else indent), at))
                prose = keyword in PROSE
            code, mark, comment = line.partition("#")
            prose |= entries[-1].keyword == "event" and ":" in code
            if mark and not prose:
                line = code + " " * (1 + len(comment))
            entries[-1] = entries[-1]._replace(end=at + len(line.rstrip(" ")))
        kept.append(line)
        at += len(line) + 1
    return "\n".join(kept), entries
