"""The numbers that known mistakes give, set beside the right one at the precision that a student writes."""

from __future__ import annotations

import math
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from ..check.facts import Facts
from ..check.mistakes import Mistake, confusions, wrong_answers
from ..core.errors import OverBudget
from ..core.formulas import Add, Div, Formula, Mul, Neg, Number, Prob, Term, terms
from ..core.numbers import NotRational, constant, rounded
from ..core.problem import Law, Problem, Prose
from ..derive.answer import Answer, Solution
from ..worlds.worlds import Worlds
from ..write.document import Text
from ..write.folding import MOST_ROWS, fold_text


class Distractor(NamedTuple):
    mistake: Mistake
    value: Fraction
    feedback: Text


def tolerance(value: Fraction, digits: int) -> Fraction:
    """One unit in the last significant digit, so that rounding and truncating both pass."""
    return Fraction(10) ** (rounded(value, digits).adjusted() - digits + 1) if value else Fraction(0)


def look_alike(a: Fraction, b: Fraction, digits: int) -> bool:
    return abs(a - b) <= tolerance(a, digits) + tolerance(b, digits)


def feedback(mistake: Mistake, sentence: Prose) -> Text:
    return f"{mistake.title}. ", *fold_text(sentence)


def invites_mistakes(answer: Answer) -> bool:
    """Whether the answer is a number that someone might work out by hand. The known mistakes are about events only."""
    is_number = answer.status == "solved" and answer.result is not None and constant(answer.result) is not None
    return is_number and answer.number is not None and len(answer.steps) <= MOST_ROWS and not answer.problem.all(Law)


def is_plausible(answer: Answer, value: Fraction) -> bool:
    return 0 < value < 1 if isinstance(answer.question.target, Prob) else value >= 0


def distractors(answer: Answer) -> list[Distractor]:
    """Each differs visibly from the answer and from the others. Those that could pass for right come first."""
    if not invites_mistakes(answer) or answer.number is None:
        return []
    found: list[Distractor] = []
    for wrong in sorted(wrong_answers(answer.problem, answer.question), key=lambda wrong: not is_plausible(answer, wrong.value)):
        taken = [answer.number, *(each.value for each in found)]
        if not any(look_alike(wrong.value, other, answer.problem.notation.digits) for other in taken):
            found.append(Distractor(wrong.mistake, wrong.value, feedback(wrong.mistake, wrong.sentence)))
    return found


def _roughly(formula: Formula, point: Mapping[str, float]) -> float:
    """Floats will do to tell whether two numbers look alike, and a handout compares many thousands."""
    if isinstance(formula, Term):
        return point[formula.key]
    if isinstance(formula, Number):
        return float(formula.value)
    parts = [_roughly(part, point) for part in formula.parts]
    if isinstance(formula, Div):
        return parts[0] / parts[1] if parts[1] else math.nan
    if isinstance(formula, Neg):
        return -parts[0]
    return sum(parts) if isinstance(formula, Add) else math.prod(parts) if isinstance(formula, Mul) else math.nan


class Pitfalls:
    """The ways to get a problem wrong. They are found once, and then only evaluated for each draw of its numbers."""

    def __init__(self, solution: Solution) -> None:
        facts = Facts(solution.problem)
        self.ways: list[tuple[Formula, dict[Formula, Mistake]]] = []
        for answer in filter(invites_mistakes, solution):
            target = answer.question.target
            assert target is not None
            wrong = {each.formula: each.mistake for each in reversed(confusions(target, facts, depth=1))}
            self.ways.append((target, {way: mistake for way, mistake in wrong.items() if facts.constant(way) is not None}))
        self.terms = terms(*(formula for target, ways in self.ways for formula in (target, *ways)))

    def coincidences(self, problem: Problem) -> list[Mistake]:
        """The mistakes that give a right number in this draw, once for each way in which they do."""
        found = []
        for world in Worlds(problem).samples(count=1) if self.ways else []:
            point = dict.fromkeys(self.terms, math.nan)
            for key, term in self.terms.items():
                with suppress(ArithmeticError, NotRational, OverBudget):
                    point[key] = float(world.value(term))
            for target, ways in self.ways:
                if math.isfinite(right := _roughly(target, point)):
                    margin = float(tolerance(Fraction(right), problem.notation.digits)) + 1e-15
                    found += [mistake for way, mistake in ways.items() if abs(_roughly(way, point) - right) <= margin]
        return found
