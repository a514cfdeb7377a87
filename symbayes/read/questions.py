"""A problem put together from one question and its givens."""

from __future__ import annotations

from collections.abc import Iterable

from ..core.errors import InputError
from ..core.problem import Problem


def one_question(keyword: str, question: str, givens: Iterable[str]) -> str:
    """The text of a problem file. Each given is a line, so that a line number counts the givens."""
    return "\n".join([*(given.strip() for given in givens), f"{keyword} {' '.join(question.split())}"]) + "\n"


def asked(problem: Problem) -> Problem:
    if not problem.questions:
        hint = "add a line such as `find P(A | B)` or `prove P(A and B) <= P(A)`"
        raise InputError(
            "the file asks no question", hint, file=problem.file, line=problem.text.rstrip().count("\n") + 1, column=1
        )
    return problem
