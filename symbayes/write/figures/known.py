"""The values that a picture may show: those that the givens determine, and no others."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from math import prod

from ...core.errors import OverBudget
from ...core.events import SURE, Event, negate
from ...core.formulas import ONE, Count, Div, Formula, Number, Parameter, Prob, minus, product, terms, total, walk
from ...core.logic import Logic
from ...core.numbers import approximation, constant, decimal_text, fraction_text, spelled
from ...core.problem import Given, Problem
from ...derive.answer import Answer
from ...derive.tidy import tidy
from ...worlds.worlds import Worlds
from ..document import Text

MOST_OUTCOMES = 128  # in a larger problem a picture shows only what the givens and the derivation state
LONGEST = 9  # characters in a number that is shown exactly


class Known:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.logic = problem, Logic(problem)
        self.givens = problem.all(Given)
        self.stated: dict[str, Formula] = {}
        for given in self.givens:
            left, op, right = given.relation
            if op == "=" and isinstance(left, Prob | Count) and all(isinstance(t, Parameter) for t in terms(right).values()):
                self.stated.setdefault(left.key, right)
        self._values: dict[str, Formula | None] = dict(self.stated)
        spellings = [each.text for each in self.stated.values() if isinstance(each, Number) and each.value.denominator > 1]
        self.percentages = bool(spellings) and all(text.endswith("%") for text in spellings)

    @cached_property
    def events(self) -> list[Event]:
        stated = [event for statement in self.problem.statements for event in statement.events()]
        return stated + [event for question in self.problem.questions for event in question.events()]

    @cached_property
    def variables(self) -> list[str]:
        """All that the problem speaks of, in written order."""
        return list(dict.fromkeys(variable for event in self.events for variable in self.logic.variables(event)))

    @cached_property
    def counted(self) -> bool:
        sides = [side for given in self.givens for side in (given.relation.left, given.relation.right)]
        return any(isinstance(term, Count) and term.event is not SURE for term in terms(*sides).values())

    @cached_property
    def _worlds(self) -> Worlds | None:
        small = prod([len(self.logic.outcomes[variable]) for variable in self.variables]) <= MOST_OUTCOMES
        return Worlds(self.problem, self.logic) if small else None

    def learn(self, answer: Answer) -> None:
        """The kernel has accepted these steps, and reading a value off one costs nothing."""
        for step in answer.steps if answer.status == "solved" else ():
            term, last = step.sides[0], step.sides[-1]
            if isinstance(term, Prob | Count) and all(op == "=" for op in step.ops) and (value := constant(last)) is not None:
                if constant(self._values.get(term.key) or term) is None:
                    self._values[term.key] = self.number(value, isinstance(term, Prob))

    def value(self, term: Prob | Count) -> Formula | None:
        """A number, or a formula in the problem's parameters."""
        if term.key not in self._values:
            self._values[term.key] = self._rest(term) or self._entailed(term)
        return self._values[term.key]

    def fraction(self, term: Prob | Count) -> Fraction | None:
        value = self.value(term)
        return constant(value) if value else None

    def _rest(self, term: Prob | Count) -> Formula | None:
        """What the other cases leave."""
        if isinstance(term, Count):
            return None
        ways = [[negate(term.event)]]
        if point := self.logic.point(term.event):
            ways.append([each for at, each in enumerate(self.logic.outcomes[point[0]]) if at != point[1]])
        for others in ways:
            values = [value for each in others if (value := self._values.get(Prob(each, term.given).key))]
            if len(values) == len(others):
                return self.worked(minus(ONE, *values))
        return None

    def _entailed(self, term: Prob | Count) -> Formula | None:
        try:
            value = self._worlds.value(term) if self._worlds else None
        except OverBudget:
            return None
        return None if value is None else self.number(value, isinstance(term, Prob))

    def number(self, value: Fraction, is_probability: bool = True) -> Number:
        """Spelled as the author spells."""
        if is_probability and self.percentages and (text := decimal_text(value * 100)):
            return Number(value, text + "%")
        return spelled(value, self.problem.decimals)

    def worked(self, formula: Formula, is_probability: bool = True) -> Formula:
        value = constant(formula)
        return tidy(formula, self.problem.decimals) if value is None else self.number(value, is_probability)

    def times(self, *values: Formula) -> Formula:
        return self.worked(product(values))

    def sum(self, values: Sequence[Formula]) -> Formula:
        return self.worked(total(values), not self.counted)

    def amount(self, event: Event) -> Prob | Count:
        return Count(event) if self.counted else Prob(event)

    def shown(self, value: Formula | None) -> Text:
        """Exact if that is short, else rounded and marked so."""
        if value is None:
            return ("?",)
        number = constant(value)
        if number is None:
            return (value,)
        if _length(value) > LONGEST:
            value = Number(number)
        if isinstance(value, Number) and not value.text and self.problem.decimals and value.value.denominator > 99:
            return self.rounded(number)
        return (value,) if _length(value) <= LONGEST else self.rounded(number)

    def rounded(self, value: Fraction, is_probability: bool = True) -> Text:
        near = approximation(value, self.problem.notation.digits)
        if is_probability and self.percentages and "e" not in near.text and not self.counted:
            near = Number(near.value, f"{Decimal(near.text).scaleb(2):f}%")
        return (near,) if near.value == value else ("≈", near)

    def equation(self, term: Formula, value: Formula) -> Text:
        shown = self.shown(value)
        return term, " ≈ " if len(shown) > 1 else " = ", shown[-1]


def _length(value: Formula) -> int:
    """Of a number or a plain fraction. Other arithmetic counts as long."""
    if not all(isinstance(node, Number | Div) for node in walk(value)):
        return LONGEST + 1
    numbers = [node for node in walk(value) if isinstance(node, Number)]
    return sum([len(each.text or fraction_text(each.value)) for each in numbers]) + len(numbers) - 1
