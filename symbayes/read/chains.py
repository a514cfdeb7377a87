"""Chains such as a = b = c, found among prose. Delimiters and line ends are hints, never boundaries."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from ..core.errors import InputError, OverBudget
from ..core.formulas import Add, Div, Formula, Number, Parameter, Term, terms
from ..core.latex import GREEK
from ..core.numbers import constant
from .arithmetic import FACTORS, HEADS, Parser
from .cursor import Scope
from .events import is_short
from .spellings import DISTRIBUTIONS, FUNCTIONS, PROBABILITIES, RELATIONS, word_set
from .tokens import Token, tokenize

# What stands before a token: nothing; a dollar or &; a line end within a display; the end of a row or a display.
NONE, CUT, WRAP, BREAK = range(4)
BLANK = Parameter("?")  # a value that the writer has not yet worked out
_OPERATORS = frozenset(("+", "-", "*", "/", "^"))
_DISPLAYS = re.compile(r"align|equation|eqnarray|gather|multline|displaymath|IEEE|dmath")
_STARTS = FACTORS | {"-"}
_JOINING = word_set("of times by plus minus over than from mod in x X choose and/or")
_ABOUT = word_set("about approximately approx roughly around nearly just only then therefore thus equal to simply")


@dataclass(slots=True)
class Side:
    formula: Formula
    op: str  # the sign before it
    line: int
    column: int
    others: tuple[Formula, ...] = ()  # what it would be if a bracket had been left off a denominator
    note: str = ""  # how it was mended


@dataclass(slots=True)
class Chain:
    sides: list[Side]
    start: int
    end: int
    lead: str = ""  # the words before it in its sentence
    clean: bool = True  # nothing beside it looks like more of the same formula


@dataclass(slots=True)
class Unreadable:
    line: int
    column: int
    start: int
    text: str
    reason: str


@dataclass
class Found:
    items: list[Chain | Unreadable] = field(default_factory=list)
    loose: list[Chain] = field(default_factory=list)  # numbers and sums that stand in no equation


def flowing(text: str) -> list[Token]:
    """The tokens without those of layout, which become each token's `gap`."""
    kept: list[Token] = []
    gap, display, inline, lines = BREAK, False, False, 0
    for token in tokenize(text, lines=True):
        kind = token.kind
        if kind == "line":
            lines += 1
            inline &= lines < 2
            gap = max(gap, WRAP if (display and lines < 2) or inline else BREAK)
            continue
        lines = 0
        if kind == "$":
            if token.text in ("$", "\\(", "\\)"):
                inline, gap = token.text == "\\(" or (token.text == "$" and not inline), max(gap, CUT)
            else:
                display, inline, gap = token.text == "\\[" or (token.text == "$$" and not display), False, BREAK
        elif kind == "environment":
            display, gap = "begin" in token.text if _DISPLAYS.search(token.text) else display, BREAK
        elif kind in ("row", "gap") or (kind == "&" and text[token.end : token.end + 1] == "&" and not _joins_events(kept)):
            gap = max(gap, BREAK if kind == "row" else WRAP)
        elif kind == "&" and not _joins_events(kept):
            gap = max(gap, CUT)
        else:
            token.gap, token.maths, gap = gap, (display or inline) and not token.prose, NONE
            kept.append(token)
    return kept


def _joins_events(before: list[Token]) -> bool:
    """P(A & B), as against the & that aligns."""
    for earlier in reversed(before[-12:]):
        if earlier.kind in ("(", ")") or earlier.gap == BREAK:
            return earlier.kind == "(" and before[-1].kind not in _OPERATORS
    return False


class ChainReader(Parser):
    def __init__(self, text: str, scope: Scope) -> None:
        super().__init__(text, flowing(text), scope)
        self.starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self.found = Found()
        self.sides: list[Side] = []  # of the chain being read
        self.first = 0  # the token that starts the side being read
        self.reach = 0  # how much more a denominator takes: 1, the rest of its product; 2, the rest of the sum
        self.chain_start = 0
        self.slashed_short = self.units = self.again = False
        self.note = ""

    def place(self, token: Token) -> tuple[int, int]:
        line = bisect_right(self.starts, token.start)
        return line, token.start - self.starts[line - 1] + 1

    def is_head(self, ahead: int = 0) -> bool:
        token = self.peek(ahead)
        if token.kind != "word" or self.peek(ahead + 1).kind not in ("(", "{"):
            return False
        if token.text in PROBABILITIES or token.text.startswith("P_"):
            return token.text.lower() != "probability" or self.glued(ahead + 1)
        named = (
            token.text in HEADS or token.text in FUNCTIONS or token.text in DISTRIBUTIONS or re.fullmatch("[a-z]Pr?", token.text)
        )
        return bool(named) and (token.maths or self.glued(ahead + 1))

    def _is_symbol(self, ahead: int = 0) -> bool:
        token = self.peek(ahead)
        return token.kind == "word" and (is_short(token.text) or token.text in GREEK or token.text in self.scope.parameters)

    # What the parser asks when it could go on or stop.

    def multiplies(self, before: Formula) -> bool:
        token = self.token
        if self.in_event or self.in_integral:
            return super().multiplies(before)
        if token.gap == BREAK or token.kind == "...":
            return False
        if token.kind == "word":
            if self.is_head():
                return not self._starts_equation(before)
            if self._skip_units(before):
                return False
            if token.text in ("exp", "log", "ln"):
                return token.maths
            beside = self.glued() or (token.maths and not token.gap) or self.peek().kind in _OPERATORS | {")", "="}
            return (
                beside and self._is_symbol() and not (self.sides and not self.glued() and self.peek().kind == "=" and token.gap)
            )
        if token.kind in ("(", "{"):
            return not self._is_aside(before)
        if token.kind == "number":
            return not token.gap and super().multiplies(before)
        return token.gap != WRAP or not self._ends_in_relation()

    def _ends_in_relation(self) -> bool:
        """Whether what is left of this line holds a sign of its own."""
        for token in self.tokens[self.at + 1 : self.at + 80]:
            if token.gap >= WRAP or token.kind in RELATIONS:
                return token.gap < WRAP
        return False

    def _starts_equation(self, before: Formula) -> bool:
        """The second P of `P(A) = .25 P(B) = .72`, or of `Step 2 P(A) = …`."""
        if self.depth > 2 + bool(self.bound) or self.glued():
            return False
        if self.token.gap == WRAP and self.sides:
            return self._ends_in_relation()
        end = self.closer(1)
        if not self.sides or self.peek(end + 1).kind not in ("=", "approx"):
            return False
        space = self.text[self.peek(-1).end : self.token.start]
        if space.count("$") > 1 or len(space) > 2 and space.isspace():
            return True
        if any(token.kind in ("word", "+", "-", "*") for token in self.tokens[self.first : self.at]) or space == "\\,":
            return False
        written = "".join(self.text[self.token.start : self.peek(end).end].split())
        earlier = "".join(self.text[self.chain_start : self.tokens[self.first].start].split())
        return written not in earlier and not (isinstance(before, Number) and before.value > 1)

    def _is_aside(self, before: Formula) -> bool:
        """A remark in brackets: (prior), (1), (25%)."""
        end = self.closer(0)
        if not end:
            return not self.glued()
        depth, inside = 0, range(1, end)
        for ahead in inside:
            token = self.peek(ahead)
            depth += (token.kind == "(") - (token.kind == ")")
            if depth or token.kind == ")" or self.is_head(ahead):
                continue
            if token.kind in RELATIONS or token.kind in ("command", "other", "!", ".") or token.prose and token.kind == "word":
                return True
            if token.kind == "word" and not self._is_symbol(ahead) and self.peek(ahead - 1).kind not in _OPERATORS:
                return True
        if end == 1 or self.token.prose or self.token.gap >= WRAP and self._ends_in_relation():
            return True
        last = self.peek(end + 1)
        if self.glued() or (last.gap < WRAP and (last.kind in _OPERATORS or last.kind in (")", "}", "("))):
            return False
        if end == 2 and (self.peek().kind == "word" or self.peek().text.isdigit()):
            return True
        written = self.text[self.peek().start : self.peek(end - 1).end]
        if not re.fullmatch(r"\d{0,9}\.?\d{1,20}(/[1-9]\d{0,9})? ?\\?%?", written) or "." in written and "/" in written:
            return bool(self.token.gap) and last.kind not in RELATIONS
        value, other = Fraction(written.rstrip("\\% ")) / (100 if "%" in written else 1), constant(before)
        alone = self.at - self.first <= 7 and all(t.kind not in ("+", "*", "(") for t in self.tokens[self.first : self.at])
        return alone and other is not None and abs(value - other) <= other / 20

    def _skip_units(self, before: Formula) -> bool:
        """6 ways / 8 total ways."""
        ahead = 0
        while ahead < 4 and self.peek(ahead).kind == "word" and len(self.peek(ahead).text) > 2 and not self.is_head(ahead):
            ahead += 1
        after = self.peek(ahead)
        if not ahead or not isinstance(before, Number | Div) or after.gap >= WRAP or self.token.text in ("and", "but", "then"):
            return False
        operator = after.kind in ("/", "*", "+") and self.peek(ahead + 1).kind == "number"
        if operator or after.kind == "}" or (self.units and after.kind in ("=", "approx", ")")):
            del self.tokens[self.at : self.at + ahead]
            self.go(self.at)
            self.units = self.again = True
        return self.again

    def adds(self) -> bool:
        token, after = self.token, self.peek()
        if self.in_event or self.depth > 1:
            return True
        if after.kind == "word" and not self.is_head(1) and not self.glued(1) and not self._is_symbol(1):
            return False
        if after.kind == "-" or (token.kind == "-" and after.kind == "word" and self.peek(2).kind == "word"):
            return False
        if token.gap == BREAK and token.kind == "-":
            return token.maths and not self._ends_in_relation()
        return True

    def is_times(self) -> bool:
        return self.token.gap < BREAK and (self.token.text == "times" and self.peek().kind == "number" or super().is_times())

    def is_factorial(self, base: Formula) -> bool:
        return not isinstance(base, Number) or base.text.isdigit()

    def unclosed(self, opener: Token, closer: str) -> None:
        token = self.token
        if token.kind == ")" and opener.kind == "(":
            self.take()
        elif opener.kind == "(" and (
            token.kind in ("}", "end") or token.gap == BREAK or (token.kind in RELATIONS and self.sides)
        ):
            self.note = f"A '{closer}' is missing; the line was read with it."
        else:
            super().unclosed(opener, closer)

    def stops(self) -> bool:
        return self.token.gap == BREAK

    def primary(self) -> Formula:
        token = self.token
        if token.kind == "?":
            while self.accept("?"):
                pass
            return BLANK
        if token.kind == "word" and not self.in_event and not self.is_head():
            if not self._is_symbol() and self.peek().kind == "word" and not self.peek().gap and not self.is_head(1):
                if self.peek().text not in ("x", "and", "so") and token.text not in FUNCTIONS:
                    self.fail("words stand where a number or a probability should")
            elif self.peek().kind == "(" and not self._is_symbol() and not self.glued(1):
                return self.parameter(self.take())
        formula = super().primary()
        if token.kind == "number":
            if self.token.kind == "number" and self.glued():
                self.fail("the number has two decimal points", token=token)
            if self.token.kind in ("...", "..") and not self.token.gap and self.peek(-1).kind == "number":
                self.take()
        return formula

    def term(self) -> Formula:
        start, self.again = self.at, False
        formula = super().term()
        if self.again:  # words were dropped from it
            self.go(start)
            return self.term()
        return formula

    def denominator(self) -> Formula:
        if not self.reach:
            bottom = super().denominator()
            self.slashed_short |= self.token.kind in ("*", "+", "-") or self.token.kind in FACTORS and self.token.gap < WRAP
            return bottom
        self.take()
        reach, self.reach = self.reach, 0
        bottom = self.term() if reach == 1 else self.expression()
        self.reach = reach
        return bottom

    def binds_tightly(self) -> bool:
        self.slashed_short |= self.peek(2).kind in ("*", "+", "(")
        return not self.reach and super().binds_tightly()

    # Finding the chains.

    def read(self) -> Found:
        while self.token.kind != "end":
            token, start = self.token, self.at
            if token.kind == "word" and not self.is_head() and not self._opens_formula():
                self.take()
            elif token.kind in _STARTS or (token.kind in ("=", "approx") and self.peek().kind in _STARTS):
                self._attempt()
                if self.at <= start:
                    self.go(start + 1)
            else:
                self.take()
        return self.found

    def _opens_formula(self) -> bool:
        after = self.peek()
        if after.gap == BREAK or not (
            after.kind in RELATIONS or after.kind in _OPERATORS or after.kind == "~" or self.token.maths
        ):
            return False
        before = self.peek(-1)
        return self._is_symbol() or (after.kind == "=" and (bool(self.token.gap) or before.kind != "word"))

    def _attempt(self) -> None:
        first, start = self.token, self.at
        self.chain_start, self.sides, self.units = first.start, [], False
        before = self.tokens[start - 1]
        if first.text.isdigit() and not first.gap and before.kind == "word" and self.is_head(1) and not self.glued(1):
            return
        if first.kind == "(" and (first.prose or self.peek().prose and self.peek(2).kind == ")"):
            return
        chain = Chain(self.sides, first.start, first.end)
        last = self.found.items[-1] if self.found.items else None
        if first.kind in RELATIONS:
            if first.gap and (first.gap >= WRAP or before.kind != "word") and isinstance(last, Chain) and _is_open(last, first):
                chain = last
                self.sides = last.sides
            else:
                return
        elif first.kind == "-" and not (self.glued(1) and (first.gap or before.kind not in ("word", "number", ")"))):
            return
        try:
            if not self.sides:
                self.sides.append(self._side(""))
            while op := self._link():
                if (side := self._right_side(op)) is None:
                    break
                self.sides.append(side)
        except (InputError, OverBudget) as error:
            self._keep(chain, last, start)
            self._unreadable(start, error)
            return
        leftover = self._leftover()
        if leftover and len(self.sides) > 1:
            self.sides.pop()
        if len(self.sides) == 1 and first.kind in ("(", "{") and not leftover:
            self.go(start + 1)
            return
        self._keep(chain, last, start)
        if leftover:
            self._unreadable(start, InputError(f"'{self.token.text[:20]}' is not understood here", offset=self.token.start))

    def _keep(self, chain: Chain, last: Chain | Unreadable | None, start: int) -> None:
        chain.end = self.peek(-1).end
        if chain is last or not chain.sides:
            return
        first, before = self.tokens[start], self.tokens[start - 1]
        lead = self.text[max(first.start - 200, last.end if isinstance(last, Chain) else 0) : first.start]
        chain.lead = re.split(r"[.!?](?:\s+|$)(?=.*\w)", lead)[-1] if lead.strip() else ""
        joined = before.kind in _OPERATORS or before.kind in ("command", "subscript", "|", "cap", "cup", "choose", "percent")
        chain.clean = not start or first.gap >= WRAP or not (joined or before.text in _JOINING or self.glued(start - self.at))
        chain.clean |= before.kind in ("(", ":", ",", "=>", "->", "other", "{", ".") or (
            before.kind == "command" and bool(first.gap)
        )
        (self.found.items if len(chain.sides) > 1 else self.found.loose).append(chain)

    def _link(self) -> str:
        token = self.token
        while token.kind == ")" and self.sides and (self.peek().kind in RELATIONS or self.peek().kind == ")"):
            self.sides[-1].note = f"A '{self.take().text}' closes nothing; the line was read without it."
            token = self.token
        if token.kind in RELATIONS or (token.kind == "~" and self.peek().kind in _STARTS):
            op = self.take().kind
            # `=` at the end of one row and again at the start of the next
            while self.token.kind in ("=", "approx", "~"):
                op = "approx" if self.take().kind != "=" else op
            return "approx" if op == "~" and self.token.kind != "word" else op
        if token.text in ("is", "equals", "are") and self.peek(-1).kind != "number" and terms(self.sides[-1].formula):
            ahead = 1
            while self.peek(ahead).text in _ABOUT:
                ahead += 1
            after = self.peek(ahead + 1 + (self.peek(ahead + 1).kind == "percent"))
            ends = after.kind in (".", ",", "end", "=", "/") or after.gap == BREAK or after.text == "and"
            if self.peek(ahead).kind in ("number", "frac") and (ends or self.peek(ahead).kind == "frac"):
                if not any(isinstance(term, Parameter) for term in terms(self.sides[-1].formula).values()):
                    self.go(self.at + ahead)
                    return "="
        return self.relation_sign() if token.text == "propto" else ""

    def _right_side(self, op: str) -> Side | None:
        while self.token.text in _ABOUT and self.token.kind == "word":
            op = "approx" if self.take() and op == "=" else op
        # Words between two signs say what the quantity is: P(D) = chance of disease = 0.02
        ahead = 0
        while (
            self.peek(ahead).kind in ("word", "-", "'") and not self.is_head(ahead) and (not ahead or self.peek(ahead).gap < WRAP)
        ):
            ahead += 1
        words = self.token.kind == "word" and ahead and not self._is_symbol() and self.token.text not in FUNCTIONS
        if (words and (ahead > 1 or self.peek().kind not in _OPERATORS)) or (
            ahead > 1 and self.peek().kind == "word" and len(self.peek().text) > 3
        ):
            self.go(self.at + ahead)
            return self._right_side(op) if self.token.gap < WRAP and self.accept("=") else None
        if self.token.kind in ("end", "...", "..", "subscript") or (
            self.token.kind == "?" and self.peek().kind not in _OPERATORS
        ):
            self.take()
            return self._right_side(op) if self.peek(-1).kind == "..." and self.accept("=") else None
        if op == "~":
            return Side(self.distribution(), op, *self.place(self.peek(-1)))
        if self.token.gap == BREAK and self.is_head() and self.peek(self.closer(1) + 1).kind == "=" and len(self.sides) == 1:
            return None  # a blank left to fill in
        return self._side(op)

    def _side(self, op: str) -> Side:
        self.first, token = self.at, self.token
        self.depth, self.note, self.slashed_short = 0, "", False
        self.in_event = self.listing = self.counting = self.in_integral = False
        self.bound = ()
        side = Side(self._ratio(), op, *self.place(token), note=self.note)
        if self.slashed_short:
            end = self.at
            side.others = tuple(self._other_readings(end))
            self.go(end)
        return side

    def _ratio(self) -> Formula:
        """Also `3 out of 4`, `1 in 50`, and odds of `1 : 9`."""
        formula = self.expression()
        if isinstance(formula, Number) and not self.token.gap:
            odds = self.token.kind == ":" and bool(self.sides) and self.peek().kind == "number" and self.peek().gap < WRAP
            ahead = 2 if self.token.text == "out" else 1 if odds or (self.token.text == "in" and formula.text.isdigit()) else 0
            if ahead and self.peek(ahead).kind == "number":
                self.go(self.at + ahead)
                return Div(formula, self.number())
        return formula

    def _other_readings(self, end: int) -> Iterator[Formula]:
        for self.reach in (1, 2):
            self.go(self.first)
            self.depth = 0
            try:
                formula = self.expression()
            except InputError:
                continue
            if self.at == end:
                yield formula
                if isinstance(formula, Add) and isinstance(formula.parts[-1], Div):
                    top, bottom = formula.parts[-1].parts
                    yield Div(Add(*formula.parts[:-1], top), bottom)
        self.reach = 0

    def _leftover(self) -> bool:
        """Whether more of the formula follows, which could not be read."""
        token = self.token
        if (
            token.gap
            or not self.sides
            or not any(_is_probability(t) for side in self.sides for t in terms(side.formula).values())
        ):
            return False
        if token.kind == "command":
            return token.maths and (self.peek().kind in _STARTS or self.peek().kind in RELATIONS) and self.peek().gap < WRAP
        if token.kind in ("number", "^", "subscript", "cap", "cup", "over", "bar") or (
            token.kind == "word" and token.text == "of"
        ):
            return self._ends_in_relation() if len(self.sides) == 1 else token.kind != "word" or self.peek().kind == "number"
        return token.kind == ")" and self.peek().kind in _OPERATORS and not self.peek().gap

    def _unreadable(self, start: int, error: InputError | OverBudget) -> None:
        """Reports the rest of the line if it is an equation about probabilities, and moves past it."""
        failed = max(self.at, start + 1)
        end = min(failed, len(self.tokens) - 1)
        while self.tokens[end].kind != "end" and self.tokens[end].gap < WRAP:
            end += 1
        self.go(start)
        opener = self.token.kind in ("(", "{") and not self.sides
        depth, probability, equation = (
            0,
            any(map(_is_probability, terms(*(side.formula for side in self.sides)).values())),
            bool(self.sides),
        )
        for ahead in range(min(end - start, 400)):
            token = self.peek(ahead)
            probability |= token.text in PROBABILITIES and self.is_head(ahead)
            depth += (token.kind == "(") - (token.kind == ")")
            equation |= token.kind in RELATIONS and (depth <= 0 or self.peek(ahead + 1).kind != "word")
        if opener or not (probability and equation) or not (self.sides or self.is_head() or self.token.kind == "frac"):
            self.go(failed if not opener and self.sides else start + 1)
            return
        spot = Token("", "", error.offset if isinstance(error, InputError) else self.token.start, 0)
        text = " ".join(self.text[self.token.start : self.tokens[end - 1].end].split())
        reason = error.message if isinstance(error, InputError) else str(error)
        self.found.items.append(Unreadable(*self.place(spot), self.token.start, text[-300:], reason))
        self.go(end)


def _is_probability(term: Term) -> bool:
    return not isinstance(term, Parameter)


def _is_open(chain: Chain, token: Token) -> bool:
    """Whether a sign that starts a line, after some words, goes on with this chain."""
    return token.start - chain.end < 400 and (token.kind == "approx" or not isinstance(chain.sides[-1].formula, Number))
