"""A claim, as the relations that it stands for."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, islice, product

from ..core.errors import OverBudget
from ..core.events import Event, both, conjuncts
from ..core.formulas import Prob, Relation
from ..core.logic import Logic
from ..core.problem import Grouping, Independent, Question
from ..proof.rules import RULES

MOST_RELATIONS = 150


def _choices(logic: Logic, event: Event) -> list[Event]:
    """The event, for each outcome of any variable that it names."""
    parts = [logic.outcomes[part.key] if logic.is_variable(part) else (part,) for part in conjuncts(event)]
    return [both(*each) for each in islice(product(*parts), MOST_RELATIONS + 1)]


def _product_rules(logic: Logic, statement: Independent) -> Iterator[tuple[list[Prob], Event]]:
    for given in [each for condition in statement.conditions for each in _choices(logic, condition)]:
        for size in range(2, len(statement.items) + 1):
            for group in combinations(statement.items, size):
                for events in product(*[_choices(logic, item) for item in group]):
                    yield [Prob(event, given) for event in events], given


def product_rules(logic: Logic, statement: Independent) -> list[tuple[list[Prob], Event]]:
    """The factors and the condition of each equation that makes up a statement of independence."""
    rules = list(islice(_product_rules(logic, statement), MOST_RELATIONS + 1))
    if len(rules) > MOST_RELATIONS:
        raise OverBudget(f"the independence stands for more than {MOST_RELATIONS} equations")
    return rules


def relations(logic: Logic, question: Question) -> list[Relation]:
    claim = question.claim
    if isinstance(claim, Independent):
        return [RULES["independence"].form(*each) for each in product_rules(logic, claim)]
    return claim.equations() if isinstance(claim, Grouping) else list(claim)
