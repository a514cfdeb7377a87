"""Marking a whole class: folders and zips in; marks, feedback pages and a summary out."""

from .marks import Mark
from .run import Marking, mark_class

__all__ = ["Mark", "Marking", "mark_class"]
