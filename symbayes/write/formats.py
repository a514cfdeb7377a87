"""The formats that a document can take. Each writer is imported only when it is asked for."""

from __future__ import annotations

from .document import Document

SUFFIXES = {"text": ".txt", "latex": ".tex", "markdown": ".md", "html": ".html", "json": ".json", "pdf": ".pdf"}
WITH_FIGURES = ("latex", "html", "pdf")


def render(document: Document, format: str, fragment: bool = False) -> str | bytes:
    """Bytes for "pdf", which raises `NoPdf` if TeX is missing or fails, and text for the others."""
    if format != "pdf":
        return as_text(document, format, fragment)
    from .pdf import typeset

    return typeset(as_text(document, "latex"))[0]


def as_text(document: Document, format: str, fragment: bool = False) -> str:
    if format == "text":
        from .text import TextWriter

        return TextWriter(document.notation).document(document)
    if format == "latex":
        from .latex import LatexWriter

        return LatexWriter(document.notation).document(document, fragment)
    if format == "markdown":
        from .markdown import MarkdownWriter

        return MarkdownWriter(document.notation).document(document)
    if format == "html":
        from .html import HtmlWriter

        return HtmlWriter(document.notation).document(document, fragment)
    raise ValueError(f"a document is written as text, latex, markdown, html or pdf, not as {format!r}")
