"""The roots of an equation in one unknown, less those that would put a probability out of range."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import sympy

from ..core.formulas import Count, Formula, Prob, Relation, Term, minus, terms
from ..core.numbers import NotRational
from ..core.symbols import from_sympy, to_sympy

HIGHEST_DEGREE = 60


def possible_roots(
    relation: Relation, symbol: Term, bounded: Sequence[tuple[Formula, Formula]], positive: Callable[[Formula], bool]
) -> list[Formula] | None:
    """`bounded` pairs terms with their values in the symbol. None means that the roots have no written form."""
    x = to_sympy(symbol)
    top, bottom = sympy.fraction(sympy.together(to_sympy(minus(relation.left, relation.right))))
    if not top.is_polynomial(x) or not (polynomial := sympy.Poly(top, x, extension=True)).domain.is_Exact:
        return None
    if not 0 < polynomial.degree() <= HIGHEST_DEGREE or not (polynomial.domain.is_QQ or polynomial.domain.is_ZZ):
        return None
    limited = [(term, value) for term, value in bounded if isinstance(term, Prob | Count) and terms(value).keys() <= {symbol.key}]

    def excluded(root: sympy.Expr) -> bool:
        for term, formula in limited:
            value = to_sympy(formula).subs(x, root)
            if value.is_negative or (isinstance(term, Prob) and (value - 1).is_positive) or (value.is_zero and positive(term)):
                return True
        return bool(bottom.subs(x, root).is_zero)

    kept = [root for root in dict.fromkeys(polynomial.real_roots()) if not excluded(root)]
    try:
        return [from_sympy(_in_radicals(root, polynomial)) for root in kept]
    except NotRational:
        return None


def _in_radicals(root: sympy.Expr, polynomial: sympy.Poly) -> sympy.Expr:
    """Such as 1 - (1/2)^(1/3), which `real_roots` leaves unnamed."""
    if root.has(sympy.CRootOf):
        for closed in sympy.roots(polynomial, cubics=False, quartics=False):
            if closed.is_real and abs(sympy.N(closed - root, 60)) < 1e-50:
                return closed
    return root
