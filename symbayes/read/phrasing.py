"""Statements in a textbook's words: those that have one meaning are read, and the others get a hint."""

from __future__ import annotations

import re
from collections.abc import Collection
from fractions import Fraction

from ..core.latex import GREEK
from .arithmetic import Parser
from .tokens import Token

_RELATIONSHIPS = {"independent": "independent", "exclusive": "exclusive", "disjoint": "exclusive", "exhaustive": "exhaustive"}
_MARKS = ("marks", "mark", "points", "point", "pts")
_HINTS = (
    (r"\b(?:not|pairwise)\s+independent|\bdependent", "write it as a formula, such as P(A and B) != P(A) P(B)"),
    (r"\bindependen|⊥|⫫|\\perp", "write it as in 'independent A, B' or 'independent A, B given C'"),
    (r"\b(?:exclusive|disjoint)\b", "write it as in 'exclusive A, B'"),
    (r"\d\s+(?:in|out of)\s+\d", "write a share as a fraction, such as 1/1000"),
    (
        r"^(?:let\s+\w+\s+(?:be|denote)\b|(?:event\s+)?[^\W\d]\w?\s*[:=]\s*[a-z]+ [a-z]+)",
        "name an event as in 'event R: it rains'",
    ),
    (r"^(?:P|Pr)\([^()]*\)[.?]?$", "start a question with 'find', or give the value after ="),
)


def hint_for(statement: str) -> str:
    """What the writer of a statement that could not be read probably meant."""
    return next((hint for pattern, hint in _HINTS if re.search(pattern, statement[:300], re.IGNORECASE)), "")


def take_relationship(parser: Parser) -> str:
    """Turn `A, B and C are independent` into `A, B, C`, and return its keyword."""
    words = [token.text.lower() for token in parser.tokens]
    if "are" not in words:
        return ""
    verb = words.index("are")
    adjective = verb + 1 + (words[verb + 1] == "mutually")
    if words[adjective] not in _RELATIONSHIPS:
        return ""
    del parser.tokens[verb : adjective + 1 + (words[adjective + 1] == "events")]
    parser.go(parser.at)
    separate_last(parser, after_commas=True)
    return _RELATIONSHIPS[words[adjective]]


def separate_last(parser: Parser, after_commas: bool = False) -> None:
    """A lone `and` before the last item of a list only separates it."""
    depth = 0
    ands: list[Token] = []
    for token in parser.tokens[parser.at :]:
        depth += (token.kind in ("(", "{")) - (token.kind in (")", "}"))
        if depth:
            continue
        if token.kind == "|" or token.text.lower() == "given":
            break
        if token.kind in (",", ";"):
            if not after_commas:
                return
            ands = []
        elif token.text.lower() == "and":
            ands.append(token)
    if len(ands) == 1:
        at = parser.tokens.index(ands[0])
        ands[0].kind = ands[0].text = ","
        if parser.tokens[at - 1].kind == ",":
            del parser.tokens[at]


def take_marks(parser: Parser) -> Fraction | None:
    """Take `[4 marks]`, `[4]` or `, 4 marks` off the end."""
    tokens = parser.tokens
    end = len(tokens) - 1 - (len(tokens) > 1 and tokens[-2].kind == ".")
    bracketed = tokens[end - 1].kind == ")"
    last = end - 1 - bracketed
    if last < 2:
        return None
    named = tokens[last].text.lower() in _MARKS
    if bracketed:
        start = max(at for at in range(end) if tokens[at].kind == "(" or not at)
        apart = start and tokens[start].start > tokens[start - 1].end
        if tokens[start + 1].kind != "number" or not (apart or named and tokens[start].text == "["):
            return None
        if not named:
            if last != start + 1 or tokens[start - 1].kind not in (")", ".", "?", "number") and tokens[start].text != "[":
                return None
            if tokens[start].text != "[":
                count = tokens[last].text
                parser.fail(f"({count}) could be marks or a factor", f"write [{count} marks] or * {count}", tokens[start])
        first = start + 1
    elif named and tokens[last - 1].kind == "number" and tokens[last - 2].kind in (")", ",", ".", "?"):
        if tokens[last - 2].kind == "," and tokens[last - 2].end == tokens[last - 1].start:
            return None
        start = first = last - 1
    else:
        return None
    parser.go(first)
    marks = parser.number().value
    del tokens[start:-1]
    parser.go(0)
    return marks


def free_words(text: str) -> set[str]:
    """The words that somewhere follow no number, as a remark or a unit always does."""
    return set(re.findall(r"(?<![\d%]\s)(?<![\d%]\s\()(?<![\d%]  )\b\w+", text.replace("\n", ";")))


def refuse_remark(parser: Parser, names: Collection[str]) -> None:
    """`= 0.3 (prevalence)` and `= 30 students` would be products."""
    tokens = parser.tokens
    at = next((at for at in range(len(tokens) - 1, 0, -1) if tokens[at].kind not in ("word", "(", ")", ".", "end")), 0)
    if tokens[at].kind not in ("number", "percent") or tokens[at].end == tokens[at + 1].start:
        return
    word, *rest = tokens[at + 1 + (tokens[at + 1].kind == "(") :]
    if word.kind != "word" or len(word.text) < 3 or word.text in (*GREEK, "percent") or any(each.kind == "(" for each in rest):
        return
    if word.text.isalpha() and word.text not in names:
        parser.fail(f"'{word.text}' could be a remark or a factor", "start a remark with #, or write * for a product", word)
