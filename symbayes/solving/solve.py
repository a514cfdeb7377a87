"""From a problem to its answers."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from ..core.errors import OverBudget
from ..core.problem import Problem, Question
from ..proof.writer import Book
from . import verdicts
from .answer import Answer, Solution
from .finding import Finder
from .solver import Solver
from .topics import Topics


def solve(problem: Problem, start: str = "", cited: set[str] | None = None) -> Solution:
    """`cited` holds the theorems that are already derived, and gains those derived here."""
    book = Book(start or problem.start or "definitions", set() if cited is None else cited)
    if problem.has_distributions():
        from .densities.answers import Answerer

        return Solution(problem, Answerer(problem, book, _within_budget).answers())
    whole = Solver(problem, book)
    topics = Topics(problem, whole.logic)

    @cache
    def part(chosen: frozenset[str]) -> Solver:
        return Solver(replace(problem, statements=topics.statements(chosen)), book)

    @cache
    def clash() -> Solver | None:
        """Givens that clash in one topic leave no answer in any."""
        return next((alone for each in topics.all if (alone := part(frozenset([each]))).worlds.conflict()), None)

    def answer(question: Question) -> Answer:
        if not topics.worth_parting(question):
            return _within_budget(whole, question)
        return replace(_within_budget(clash() or part(topics.of(question)), question), problem=problem)

    return Solution(problem, list(map(answer, problem.questions)))


def _within_budget(solver: Solver, question: Question) -> Answer:
    try:
        return _answer(solver, question)
    except (OverBudget, RecursionError) as error:
        reason = str(error) if isinstance(error, OverBudget) else "the derivation would be nested too deeply"
        return Answer(solver.problem, question, "undecided", conclusion=[(f"Not decided: {reason}.",)], reason=reason)


def _answer(solver: Solver, question: Question) -> Answer:
    worlds = solver.worlds
    if answer := verdicts.inconsistent(worlds, question) or verdicts.undefined(worlds, question):
        return answer
    if question.kind == "find":
        return Finder(solver, question).answer() or verdicts.unsolved(worlds, question)
    from .proving import Prover

    if question.kind == "prove" and (counterexample := verdicts.refuted(worlds, question)):
        return counterexample
    try:
        prover = Prover(solver, question)
    except OverBudget:
        return verdicts.unproved(worlds, question)
    if question.kind == "decide" and (opposite := prover.refute(by_values=True)):
        return opposite
    if (question.kind == "prove" or not worlds.counterexample(question.claim)) and (proof := prover.prove()):
        return proof
    verdict = verdicts.unproved(worlds, question)
    if question.kind == "decide" and verdict.status == "refuted" and (opposite := prover.refute(by_values=False)):
        opposite.examples = verdict.examples
        return opposite
    return verdict
