"""The examples of the manual run, its links lead somewhere, and its reference is the rule table's."""

import os
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

import symbayes
from symbayes.check.mistakes import MISTAKES
from symbayes.cli import main
from symbayes.core import limits
from symbayes.core.printing import plain
from symbayes.proof.rules import RULES

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
by_name = {"ids": lambda page: page.name}


def blocks(page):
    """Each fenced block, with the file that the sentence before it says to save it as."""
    pattern = r"(?:as `([\w.]+)`:\n\n)?^```(\w*)\n(.*?)^```"
    return re.findall(pattern, page.read_text(encoding="utf-8"), re.M | re.S)


def run_session(text):
    """In what a command is shown to print, `...` stands for anything."""
    for command, shown in re.findall(r"^\$ symbayes (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
        result = CliRunner().invoke(main, shlex.split(command), catch_exceptions=False)
        pattern = ".*".join(re.escape(" ".join(part.split())) for part in shown.split("..."))
        assert re.search(pattern, " ".join(result.output.split())), result.output
        assert result.exit_code < 2 or "error" in shown, result.output


@pytest.mark.parametrize("page", PAGES, **by_name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "derivations").symlink_to(ROOT / "derivations")
    for name, language, text in blocks(page):
        if name:
            Path(name).write_text(text, encoding="utf-8")
        if language == "bayes":
            assert all(answer.status != "undecided" for answer in symbayes.derive(text)), text
        elif language == "python":
            exec(text, {})
        elif language == "console":
            run_session(text)


@pytest.mark.parametrize("page", PAGES, **by_name)
def test_the_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_every_limit_is_stated():
    page = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
    for name, value in vars(limits).items():
        if name.isupper():
            assert re.search(rf"\| {value:,} \|.*`{name}`", page), name


def reference():
    def row(*cells):
        return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |\n"

    rules = [
        row(f"`{rule.id}`", rule.title, f"`{plain(rule.equation)}`", rule.needs and f"`{rule.needs}`", "theorem" * bool(rule.proof))
        for rule in RULES.values()
    ]
    mistakes = [row(f"`{each.id}`", each.title, each.hint, each.rule and f"`{each.rule}`") for each in MISTAKES.values()]
    return (
        "# Rules and mistakes\n\nThis page is generated from the tables in the source.\n\n## Rules\n\n"
        "A step's `rule` is one of these, or `given`, `substitute`, `arithmetic`, `algebra`, `root`, `null-event` or\n"
        "`proportional`. Each holds for any events, and those about probabilities under any further condition.\n"
        "A theorem is derived from the others before it is used, unless derivations start from `theorems`;\n"
        "`product`, `complement`, `from-odds` and `bayes-total` only rearrange another rule, and are derived when they are the claim.\n\n"
        + row("id", "rule", "an instance", "needs", "kind")
        + row(*["---"] * 5)
        + "".join(rules)
        + "\n## Mistakes\n\n"
        + row("id", "mistake", "the hint", "the rule to use")
        + row(*["---"] * 4)
        + "".join(mistakes)
    )


def test_the_reference_is_current():
    page = ROOT / "docs" / "rules.md"
    if os.environ.get("SYMBAYES_RENEW"):
        page.write_text(reference(), encoding="utf-8")
    assert page.read_text(encoding="utf-8") == reference()
