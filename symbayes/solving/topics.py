"""Statements that share no event, parameter or count cannot bear on each other, so each topic can be solved alone."""

from __future__ import annotations

import math
from collections.abc import Iterable

from ..core.events import Event
from ..core.formulas import Count, Formula, Parameter, terms
from ..core.logic import Logic
from ..core.problem import Family, Given, Problem, Question, Statement

SMALL = 1024  # joint outcomes; up to this a problem stays whole, so that an example can name every event


class Topics:
    def __init__(self, problem: Problem, logic: Logic) -> None:
        self.problem, self.logic = problem, logic
        self._leaders: dict[str, str] = {}
        self._subjects: list[list[str]] = []
        for each in problem.statements:
            formulas = [each.relation.left, each.relation.right] if isinstance(each, Given) else []
            self._subjects.append(subjects := self._subjects_of(each.events(), formulas))
            for subject in subjects[1:]:
                self._leaders[self._leader(subject)] = self._leader(subjects[0])
        self.all = list(dict.fromkeys([self._leader(subjects[0]) for subjects in self._subjects if subjects]))

    @property
    def worth_parting(self) -> bool:
        return len(self.all) > 1 and not self.problem.all(Family) and math.prod(map(len, self.logic.outcomes.values())) > SMALL

    def _subjects_of(self, events: Iterable[Event], formulas: Iterable[Formula]) -> list[str]:
        others = [term for term in terms(*formulas).values() if isinstance(term, Parameter | Count)]
        subjects = [variable for event in events for variable in self.logic.variables(event)]
        return subjects + ["#" if isinstance(term, Count) else "=" + term.key for term in others]

    def _leader(self, subject: str) -> str:
        while (above := self._leaders.get(subject, subject)) != subject:
            self._leaders[subject] = self._leaders.get(above, above)
            subject = above
        return subject

    def of(self, question: Question) -> frozenset[str]:
        return frozenset(map(self._leader, self._subjects_of(question.events(), question.formulas())))

    def statements(self, topics: frozenset[str]) -> list[Statement]:
        pairs = zip(self.problem.statements, self._subjects)
        return [each for each, subjects in pairs if not subjects or self._leader(subjects[0]) in topics]
