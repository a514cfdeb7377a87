"""Results as a notebook shows them: HTML with MathML and SVG, and Markdown for viewers and exporters that take no HTML."""

from __future__ import annotations

from ..derive.answer import Answer
from .document import Document
from .formats import as_text
from .html import stylesheet
from .solutions import Working


def answer_document(answer: Answer) -> Document:
    """The problem with only this one of its questions."""
    problem = answer.problem
    working = Working(problem)
    blocks, givens = working.opening()
    index = next(at for at, question in enumerate(problem.questions) if question is answer.question)
    return Document(problem.title, [*blocks, working.question(index, givens), *working.answer(answer)], problem.notation)


def bundle(document: Document) -> dict[str, str]:
    # The classes keep the notebook's MathJax from reading a user's dollar signs as formulas.
    opening = '<div class="tex2jax_ignore mathjax_ignore" style="max-width: 52rem">'
    html = f"{opening}<style>\n{stylesheet()}</style>\n{as_text(document, 'html', fragment=True)}</div>"
    return {"text/html": html, "text/markdown": as_text(document, "markdown")}
