"""A two-way table, as the givens that it stands for."""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction
from itertools import dropwhile

from ..core.errors import InputError
from ..core.events import SURE, Event, Name, Not, both
from ..core.formulas import Count, Formula, Prob, equation
from ..core.numbers import constant
from ..core.printing import plain
from ..core.problem import Given, Grouping, Statement
from .arithmetic import Parser
from .cursor import Scope
from .events import is_short
from .formulas import read_whole

Span = tuple[int, int]
_TOTAL = re.compile(r"(?:(?:grand|row|col(?:umn)?) )?totals?(?: ?\(.*\))?|sum|all|overall|σ|", re.IGNORECASE)
_SPACES = " {2,}"


def _separator(text: str, lines: list[Span]) -> str:
    """The headings decide, since a comma among numbers may be part of one."""
    rows = [text[slice(*line)].strip() for line in lines]
    if any("|" in row or "\t" in row for row in rows):
        return ""
    return next((mark for mark in ";," if mark in rows[0]), _SPACES)


def _cells(text: str, start: int, end: int, separator: str) -> list[Span]:
    """Each without its spaces, or the stars of bold type."""
    row = text[start:end]
    mark = separator or (r"\|" if "|" in row else "\t")
    edges = [start, *(start + at for found in re.finditer(mark, row) for at in found.span()), end]
    cells = []
    for left, right in zip(edges[::2], edges[1::2]):
        cell = text[left:right]
        left += len(cell) - len(cell.lstrip().lstrip("*"))
        cells.append((left, left + len(cell.strip().strip("*"))))
    cells = list(dropwhile(_is_empty, cells))
    return cells[:-1] if cells and mark in (r"\|", _SPACES) and _is_empty(cells[-1]) else cells


def _is_empty(cell: Span) -> bool:
    return cell[0] == cell[1]


def _grid(text: str, lines: list[Span], separator: str) -> list[list[Span]]:
    """Without the empty columns that were selected along with the table."""
    rows = [_cells(text, *line, separator) for line in lines]
    while all(row and _is_empty(row[-1]) for row in rows):
        for row in rows:
            row.pop()
    return rows


def _refuse_unnamed_total(side: list[Event], lines: list[list[Fraction | None]], elsewhere: str, offset: int) -> None:
    """A last heading such as Gesamt would be one more case, and every probability would be wrong."""
    last = side[-1]
    if len(side) < 3 or len(lines) < 2 or SURE in side or not isinstance(last, Name) or is_short(last.name):
        return
    adds_up = all(None not in line and sum(filter(None, line[:-1])) == line[-1] for line in lines)
    if adds_up and last.name not in elsewhere:
        hint = f"head it 'total', or declare it with 'event {last.name}: …'"
        raise InputError(f"'{last.name}' could be a case or the total of the others", hint, offset=offset)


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
    lines = [found.span() for found in re.compile(".+").finditer(text, start, end) if re.search(r"[^-:|+=,;\s]", found[0])]
    if len(lines) < 2:
        raise InputError("the table has no rows", "indent the headings and each row below 'table:'", offset=start)

    def heading(span: Span) -> Event:
        return SURE if _TOTAL.fullmatch(text, *span) else read_whole(text, scope, Parser.event, *span)

    def number(parser: Parser) -> Formula:
        parser.counting = not re.search(r"(?<!\d)0?\.\d|(?<!\d)0,\d|%", text[start:end])
        return parser.expression()

    separator = _separator(text, lines)
    top, *rows = _grid(text, lines, separator)
    width = max(map(len, rows)) - 1
    if width < 1 + bool(separator) or not all(rows) or len(top) not in (width, width + 1):
        raise InputError(
            "the headings do not match the columns",
            "split the cells of each row with |, tabs, commas or two spaces",
            offset=lines[0][0],
        )
    columns = [heading(span) for span in top[-width:]]
    heads, cells = [], []
    for (row_start, _), row in zip(lines[1:], rows):
        if len(row) != width + 1 and (separator or "|" in text[row_start : row[-1][1]]):
            raise InputError(f"the row has {len(row) - 1} cells, not {width}", "write ? for an unknown cell", offset=row[0][0])
        heads.append(heading(row[0]))
        for column, span in zip(columns, row[1:]):
            if text[slice(*span)].strip() not in ("", "?"):
                if text[slice(*span)] in ("-", "–", "—"):
                    raise InputError("a dash could mean none or unknown", "write 0 or ?", offset=span[0])
                cells.append((line_of(row_start), both(heads[-1], column), read_whole(text, scope, number, *span)))
    for side, offset in ((columns, lines[0][0]), (heads, lines[1][0])):
        if len(set(side)) < len(side):
            raise InputError("the table has the same heading twice", offset=offset)
    if shared := [head for head in heads if head is not SURE and head in columns]:
        hint = "give each side its own names, such as Smoker and Ill, or X=0 and Y=0"
        raise InputError(f"'{plain(shared[0])}' heads both a row and a column", hint, offset=lines[1][0])
    known = {event.key: constant(cell) for _, event, cell in cells}
    for side, other, offset in ((columns, heads, top[-1][0]), (heads, columns, rows[-1][0][0])):
        numbers = [[known.get(both(one, each).key) for each in side] for one in other]
        _refuse_unnamed_total(side, numbers, text[:start] + text[end:], offset)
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
