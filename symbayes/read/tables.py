"""A two-way table, as the givens that it stands for."""

from __future__ import annotations

import re
from collections.abc import Callable

from ..core.errors import InputError
from ..core.events import SURE, Event, Name, Not, both
from ..core.formulas import Count, Formula, Prob, equation
from ..core.numbers import constant
from ..core.problem import Given, Grouping, Statement
from .arithmetic import Parser
from .cursor import Scope
from .formulas import read_whole

Span = tuple[int, int]
_TOTALS = ("total", "totals", "sum", "all", "σ")


def _cells(text: str, start: int, end: int) -> list[Span]:
    row = text[start:end]
    mark = "|" if "|" in row else "\t"
    cells, at = [], start
    for cell in row.split(mark):
        cells.append((at, at + len(cell)))
        at += len(cell) + 1
    while cells and not text[slice(*cells[0])].strip():
        cells.pop(0)
    if cells and mark == "|" and not text[slice(*cells[-1])].strip():
        cells.pop()
    return cells


def _partition(headings: list[Event], scope: Scope, line: int) -> list[Statement]:
    """Plain names along one side are the only cases."""
    members = tuple(heading for heading in headings if heading is not SURE)
    if len(members) < 2 or not all(isinstance(member, Name) for member in members):
        return []
    if any(set(members) <= set(known) for known in scope.partitions) or any(Not(member) in members for member in members):
        return []
    scope.partitions.append(members)
    return [Grouping(line, "partition", members)]


def read_table(text: str, start: int, end: int, scope: Scope, line_of: Callable[[int], int]) -> list[Statement]:
    lines = [found.span() for found in re.compile(r".*[^-:|+=\s].*").finditer(text, start, end)]
    if len(lines) < 2:
        raise InputError("the table has no rows", "indent the headings and each row below 'table:'", offset=start)

    def heading(span: Span) -> Event:
        return SURE if text[slice(*span)].strip().lower() in _TOTALS else read_whole(text, scope, Parser.event, *span)

    def number(parser: Parser) -> Formula:
        parser.counting = not re.search(r"(?<!\d)0?\.\d|(?<!\d)0,\d|%", text[start:end])
        return parser.expression()

    top, *rows = [_cells(text, *line) for line in lines]
    width = max(map(len, rows)) - 1
    if width < 1 or len(top) not in (width, width + 1):
        raise InputError(
            "the headings do not match the columns", "split the cells of each row with | or tabs", offset=lines[0][0]
        )
    columns = [heading(span) for span in top[-width:]]
    heads, cells = [], []
    for (row_start, _), row in zip(lines[1:], rows):
        if len(row) != width + 1 and "|" in text[row_start : row[-1][1]]:
            raise InputError(f"the row has {len(row) - 1} cells, not {width}", "write ? for an unknown cell", offset=row[0][0])
        heads.append(heading(row[0]))
        for column, span in zip(columns, row[1:]):
            if text[slice(*span)].strip() not in ("", "?"):
                cells.append((line_of(row_start), both(heads[-1], column), read_whole(text, scope, number, *span)))
    for side, offset in ((columns, lines[0][0]), (heads, lines[1][0])):
        if len(set(side)) < len(side):
            raise InputError("the table has the same heading twice", offset=offset)
    values = [value for _, _, cell in cells if (value := constant(cell)) is not None]
    counts = bool(values) and all(value.denominator == 1 for value in values) and sum(values) > 1
    if not counts and any(value > 1 for value in values):
        hint = "write whole numbers for counts, and 12.5% or 0.125 for a probability"
        raise InputError("the cells are neither counts nor probabilities", hint, offset=lines[1][0])
    scope.styles["counts"] += counts
    statements = _partition(heads, scope, line_of(start)) + _partition(columns, scope, line_of(lines[0][0]))
    return statements + [
        Given(line, equation(Count(event) if counts else Prob(event), cell), "table") for line, event, cell in cells
    ]
