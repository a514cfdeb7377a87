"""Names that are probably slips."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from ..core.errors import InputError
from ..core.events import Event, Name, name_key, subevents
from ..core.latex import GREEK
from ..core.problem import Problem, Prose
from .cursor import Scope

_LOGIC = re.compile(r"\b(?:only|both|n?either|none|exactly|at least|at most)\b", re.IGNORECASE)


def run_together(name: str, known: Collection[str]) -> tuple[list[str], bool] | None:
    """The known names that AB, AUB or "Rain Late" is made of, and whether it is their union."""
    if " " in name:
        parts = name.split()
    else:
        parts = re.findall(r"[^\W\d_](?:_?\d+|_[a-z])?", name)
        if "".join(parts) != name:
            return None
    signs = set(parts[1::2]) if len(parts) % 2 else set()
    if signs in ({"U"}, {"u"}, {"n"}) and not signs & set(known):
        parts = parts[::2]
    else:
        signs = set()
    if len(parts) < 2 or len(set(parts)) < len(parts) or not all(name_key(part) in known for part in parts):
        return None
    return parts, bool(signs - {"n"})


def refuse_run_together(scope: Scope, declared: Collection[str]) -> None:
    known = scope.names.keys() | scope.aliases.keys()
    for key, (name, offset) in scope.names.items():
        if len(key) > 1 and key not in declared and (found := run_together(name, known)):
            meant = (" or " if found[1] else " and ").join(found[0])
            hint = f"write '{meant}', or declare it with 'event {name}: …'"
            raise InputError(f"'{name}' could be one event or {len(found[0])}", hint, offset=offset)


def refuse_products(scope: Scope, text: str) -> None:
    """np, beside n and p."""
    letters = {name for name in (*scope.parameters, *scope.settings) if len(name) == 1}
    for name in sorted(scope.parameters - scope.variables.keys() - scope.values.keys()):
        if 1 < len(name) < 4 and letters.issuperset(name) and name not in GREEK and name not in scope.settings:
            found = re.search(rf"(?<![^\W\d]){re.escape(name)}\b", text)
            hint = f"write '{'*'.join(name)}', or choose another name"
            raise InputError(f"'{name}' could be one parameter or a product", hint, offset=found.start() if found else 0)


def refuse_non_events(scope: Scope, declared: Collection[str]) -> None:
    """A number, or words about a variable, would be an event of which nothing is known."""
    cases = {member.key for members in scope.partitions for member in members}
    for key, (name, offset) in scope.names.items():
        if key in declared or key in cases:
            continue
        if name.isdigit():
            hint = f"compare a variable with it, as in P(X={name}), or declare it with 'event {name}: …'"
            raise InputError(f"{name} is a number, not an event", hint, offset=offset)
        subject, *words = name.split()
        if words and (name_key(subject) in scope.variables or name_key(subject) in scope.random):
            hint = f"give its values, as in {subject}=2, {subject}>2 or {subject} ∈ {{2, 4, 6}}"
            raise InputError(f"cannot tell which values of {subject} '{name}' means", hint, offset=offset)


def lowered_names(scope: Scope, declared: Collection[str], text: str) -> dict[str, Event]:
    """Smoker, for the smoker of Non-smoker: its capital has gone to the word before."""
    return {
        key: Name(scope.names[capital][0])
        for key, (_, offset) in scope.names.items()
        if len(key) > 2 and key not in declared and (capital := key[0].upper() + key[1:]) != key and capital in scope.names
        if re.search(r"\b(?:No[nt]?[- ]|non-|no )$", text[max(offset - 5, 0) : offset])
    }


def name_notes(problem: Problem, scope: Scope, declared: Collection[str]) -> Iterator[Prose]:
    given = dict.fromkeys(scope.aliases, None) | dict.fromkeys(
        atom.key for statement in problem.statements for event in statement.events() for atom in subevents(event)
    )
    for key, (name, _) in scope.names.items():
        if key in declared:
            continue
        if key not in given and (
            similar := _similar(key, [other for other in given if other in scope.names or other in scope.aliases])
        ):
            meant = Name(scope.names[similar][0] if similar in scope.names else similar)
            yield (Name(name), " occurs in no given. Did you mean ", meant, "?")
        elif key not in given and given and _LOGIC.search(name):
            yield (Name(name), " is read as one name, and occurs in no given. Build events with and, or and not.")
        stem = re.sub(r"^(?:not|non|no)[_-]?(?=\w\w)|^(?:not|Not|No)(?=[A-Z])", "", key)
        opposites = [stem] if stem != key else [key[:-1] + "+", key[:-1]] if key.endswith("-") else []
        if opposite := next((other for other in opposites if other in scope.names), None):
            advice = f". If one is the complement of the other, add the line 'event not {opposite}, {name}'."
            yield (Name(name), " is read as an event of its own, apart from ", Name(opposite), advice)


def _similar(name: str, others: list[str]) -> str:
    from difflib import get_close_matches

    by_case = {other.casefold(): other for other in reversed(others)}
    close = get_close_matches(name.casefold(), by_case, n=1, cutoff=0.7)
    # T3 beside T1 and T2 is one more of a series.
    if not close or (close[0] != name.casefold() and close[0].rstrip("0123456789") == name.casefold().rstrip("0123456789")):
        return ""
    return by_case[close[0]]
