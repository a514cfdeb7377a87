"""Question sheets, solution sheets, variants and quizzes, from problem files."""

from .build import Handout, Remark, make_handout
from .settings import Settings

__all__ = ["Handout", "Remark", "Settings", "make_handout"]
