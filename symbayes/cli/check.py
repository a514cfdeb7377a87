"""`symbayes check`: files named one by one, or a whole class."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import click

from ..check.marking import Marker
from ..check.report import Report
from ..core.errors import InputError
from ..read.files import read_text
from ..read.problems import read_problem
from ..write.report_records import report_record
from .output import Output, output_options

if TYPE_CHECKING:
    from ..write.document import Document


def _names(context: click.Context, parameter: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in pairs):
        raise click.BadParameter("write it as in --name 'H=not D'")
    return {name.strip(): event for name, event in (pair.split("=", 1) for pair in pairs)}


def add_report(output: Output, report: Report) -> None:
    def document() -> Document:
        from ..write.reports import report_document

        return report_document(replace(report, notation=replace(report.notation, **output.notation)))

    output.add(report.file, lambda: report_record(report), document, report.verdict == "correct")


@click.command()
@click.argument("work", nargs=-1, required=True)
@click.option("--problem", "problems", multiple=True, metavar="FILE", help="The problem that was set. Repeat it for several.")
@click.option("--name", "names", multiple=True, metavar="NAME=EVENT", callback=_names, help="What a writer's name means.")
@click.option("--section", default="", metavar="WORDS", help="Check only what stands under the heading with these words.")
@click.option("--hints", is_flag=True, help="Say where and what each mistake is, but give no answer.")
@output_options()
def check(
    work: tuple[str, ...], problems: tuple[str, ...], names: dict[str, str], section: str, hints: bool, output: Output
) -> None:
    """Check homework line by line: .tex, .md, .Rmd, .txt or .ipynb."""
    output.protect([*work, *problems])
    try:
        marker = Marker([read_problem(read_text(file), file) for file in problems], names, section, hints)
    except InputError as error:
        output.fail(error)
        output.finish()
    for file in work:
        try:
            add_report(output, marker.check(read_text(file), file))
        except InputError as error:
            output.fail(error)
    output.finish()
