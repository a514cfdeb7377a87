"""Each link of each chain: first whether it is true, then by which rule or through which mistake."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import islice

from ..core.formulas import (
    Call,
    Count,
    Density,
    Div,
    Formula,
    Indexed,
    Moment,
    Number,
    Parameter,
    Prob,
    Relation,
    Term,
    equation,
    substitute,
    terms,
    walk,
)
from ..core.numbers import COMPARISONS
from ..core.problem import Prose
from ..read.chains import BLANK, Chain, Side
from ..read.sums import atoms
from .beliefs import Beliefs, solved
from .diagnosis import Diagnosis, confusion_in, correction, counterexample, diagnose, same_terms_as_a_rule
from .facts import Facts, has_terms, is_probabilistic, numbers, same, value
from .report import CheckedStep
from .rounding import is_decimal, is_plain_value, lone, precision
from .rules import name_rule

EQUALITIES = ("=", "approx")
_SUPPOSED = re.compile(r"\b(?:let|suppose|assume|say|imagine|take|taking|pick|choose|wlog)\b", re.IGNORECASE)
# Words under which a writer sets down an equation without asserting it.
_NOT_ASSERTED = re.compile(
    r"\b(?:if|iff|would|whether|were|wrong(?:ly)?|mistake|fallacy|incorrect(?:ly)?|tempting|naive(?:ly)?|cannot|can't"
    r"|not (?:true|mean|say|imply|follow|hold|the case|have)|check|test(?:ing)? for|requires?)\b[^.]*$",
    re.IGNORECASE,
)


@dataclass
class Context:
    """What a judge is told of the work besides its chains."""

    prepare: Callable[[Formula], Formula]  # into the problem's names
    restore: Callable[[Prose], Prose]  # and back
    assumes: Callable[[str], bool]
    general: Facts  # of no problem, for a rule that is quoted in other letters
    foreign: set[str] = field(default_factory=set)  # names that match none of the problem's
    vague: set[str] = field(default_factory=set)
    open: bool = False  # there is no problem, so the writer states the givens
    parameters: frozenset[str] = frozenset()  # the problem's


@dataclass
class Judged:
    """A chain in the problem's names. `steps[i]` joins `sides[i]` to `sides[i + 1]`."""

    chain: Chain
    sides: list[Formula]
    steps: list[CheckedStep] = field(default_factory=list)
    since: int = 0  # the first side after the last sign that is not an equality
    origin: int = 0  # the line of the mistake that the chain now rests on


class Judge:
    def __init__(self, facts: Facts, context: Context) -> None:
        self.start = self.facts = facts
        self.context, self.beliefs = context, Beliefs()
        self.judged: list[Judged] = []
        self.bound: dict[str, Formula] = {}  # the writer's own letters for quantities
        self.latest: dict[str, Formula] = {}  # what each left side was last said to equal
        self.above: set[str] = set()
        self.seen: set[Fraction] = set()  # the numbers of the probability work so far
        self.notes: list[Prose] = []

    def judge(self, chain: Chain) -> list[CheckedStep]:
        written = [side for side in chain.sides if BLANK.key not in terms(side.formula)]
        sides = [self.context.prepare(side.formula) for side in written]
        about = is_probabilistic(*sides)
        defined = self._define(sides, [side.op for side in written])
        if self.bound:
            sides = [substitute(side, self.bound) for side in sides]
        about = about or is_probabilistic(*sides)
        if len(sides) < 2 or not (about or self._belongs(chain, sides, defined)):
            return []
        if self.context.open:
            self._start_afresh(sides, written[0].line)
        work = Judged(chain, sides)
        for at in range(1, len(sides)):
            side = written[at]
            step = CheckedStep(side.line, side.column, "given", Relation(written[at - 1].formula, side.op, side.formula))
            step.continues = at > 1
            if at not in defined:
                self._link(work, at, written, step)
            if side.op not in EQUALITIES:
                work.since = at
            if mended := side.note or (at == 1 and written[0].note):
                step.message = (*step.message, " " * bool(step.message) + mended)
            work.steps.append(step)
        self._remember(work)
        return work.steps

    def judge_answer(self, target: Formula, side: Side) -> CheckedStep:
        """A value that a sentence gives as the answer."""
        written = [Side(target, "", side.line, side.column), replace(side, op="approx" if lone(side.formula) else "=")]
        relation = Relation(target, "=", side.formula)
        step = CheckedStep(
            side.line, side.column, "given", *(each for each in self.context.restore((relation,)) if isinstance(each, Relation))
        )
        self._link(Judged(Chain(written, 0, 0), [target, side.formula]), 1, written, step)
        return step

    # letters and unrelated mathematics

    def _unknown(self, *formulas: Formula) -> list[str]:
        return [
            k
            for k, t in terms(*formulas).items()
            if isinstance(t, Parameter) and k not in self.context.parameters and k not in self.bound
        ]

    def _define(self, sides: list[Formula], ops: list[str]) -> set[int]:
        """Binds `x = P(B)` and `prior = 0.02`, and says which links did so."""
        defined = set()
        for at in range(1, len(sides)):
            for name, other in ((sides[at - 1], sides[at]), (sides[at], sides[at - 1])):
                if ops[at] not in EQUALITIES or not isinstance(name, Parameter) or name.key in self.context.parameters:
                    continue
                meant = self.bound.get(name.key)
                renamed = meant is not None and at == 1 and name is sides[0] and name.key not in terms(other)
                if renamed and meant is not None and is_probabilistic(meant):
                    renamed = isinstance(other, Prob) and not self.facts.equal(meant, other)
                elif renamed:
                    renamed = "?" + name.key not in self.bound
                free = self._unknown(other)
                if (meant is None or renamed) and name.key not in terms(other) and not (free and is_probabilistic(name)):
                    if (
                        isinstance(other, Parameter)
                        and free
                        or (meant is None and free and not self.context.open and not is_probabilistic(other))
                    ):
                        continue
                    meaning = substitute(other, self.bound)
                    if sum(1 for _ in islice(walk(meaning), 200)) < 200:
                        self.bound[name.key] = meaning
                        defined.add(at)
                        break
        return defined

    def _belongs(self, chain: Chain, sides: list[Formula], defined: set[int]) -> bool:
        """Whether a chain with no probability in it is part of the probability work."""
        if not chain.clean or len(defined) == len(sides) - 1 and not sides[-1].parts:
            return False
        unknown = self._unknown(*sides)
        found = {number.value for number in numbers(*sides) if number.value.denominator > 1 or number.value > 12}
        if not found.isdisjoint(self.seen) or not found.isdisjoint(self.facts.given_values):
            return len(unknown) < 2
        points = [] if unknown else self.facts.points(*sides)
        ends = [value(side, points[0]) for side in (sides[0], sides[-1])] if points else []
        return any(end is not None and 0 < end < 1 for end in ends) and bool(
            self.seen or self.judged or self.facts.givens or self.context.open
        )

    def _start_afresh(self, sides: list[Formula], line: int) -> None:
        """With no problem, a given that is stated again with another value starts a new question."""
        stated = self.facts.stated.get(sides[0].key)
        if stated is not None and is_plain_value(sides[1]) and not self.beliefs.agree(stated, sides[1], self.start):
            self.notes.append(
                self.context.restore((f"Line {line} gives ", sides[0], " a new value, so the givens start afresh there."))
            )
            self.facts, self.beliefs, self.latest = self.start, Beliefs(), {}

    # one link

    def _link(self, work: Judged, at: int, written: Sequence[Side], step: CheckedStep) -> None:
        link = Relation(work.sides[at - 1], written[at].op, work.sides[at])
        context = self.context
        if link.op == "~" or any(
            isinstance(n, Density | Moment | Indexed) or (isinstance(n, Call) and n.name.istitle())
            for side in (link.left, link.right)
            for n in walk(side)
        ):
            self._beyond_events(link, step)
        elif context.foreign and (names := [a for a in atoms(link.left, link.right) if a.key in context.foreign]):
            self._quoted(link, step, (names[0], " matches no event of the problem, so this could not be checked."))
        elif (unknown := self._unknown(link.left, link.right)) and not (context.open and is_probabilistic(link.left, link.right)):
            self._with_unknown(link, unknown, step)
        elif link.op not in EQUALITIES:
            self._comparison(work, link, step)
        else:
            self._equality(work, at, written, step)
        if step.status == "wrong" and _NOT_ASSERTED.search(work.chain.lead):
            step.status, step.mistake, step.example, step.correction = "undecided", None, (), ()
            step.message = ("This is false, but the words before it may not assert it.",)
        if step.status in ("ok", "rounded") and work.origin and not (link.op in EQUALITIES and self._recovers(work, at)):
            step.status, step.message = "carried", (f"This follows from the mistake on line {work.origin}.",)

    def _beyond_events(self, link: Relation, step: CheckedStep) -> None:
        """The one place for a step about densities, moments or distributions, and for any that has no exact worlds."""
        step.status, step.message = (
            "undecided",
            ("This step is not about the probabilities of events alone, so it was not checked.",),
        )

    def _quoted(self, link: Relation, step: CheckedStep, otherwise: Prose) -> None:
        """A rule may be quoted in any letters."""
        general = self.context.general
        if general.equal(link.left, link.right) if link.op in EQUALITIES else general.entails(link):
            step.status, step.rule = "ok", name_rule(link, general) if link.op in EQUALITIES else None
            return
        found = (
            confusion_in(link.left, link.right, general, Beliefs()) if has_terms(link.left) and has_terms(link.right) else None
        )
        if found and found.mistake.licence and self.context.assumes(found.mistake.licence):
            step.status = "given"
        else:
            step.status, step.message = "undecided", otherwise

    def _with_unknown(self, link: Relation, unknown: list[str], step: CheckedStep) -> None:
        """An equation in a letter that has not been explained sets that letter."""
        if link.op in EQUALITIES and self.facts.equal(link.left, link.right):
            step.status, step.rule = "ok", "algebra"
            return
        points = self.facts.points(link.left, link.right) if link.op in EQUALITIES and len(unknown) == 1 else []
        roots = [solved(link, unknown[0], point) for point in points]
        if roots and roots[0] is not None and same(roots[0], roots[-1]):
            self.bound[unknown[0]] = self.bound["?" + unknown[0]] = Number(roots[0])
        else:
            step.status, step.message = "undecided", ("It is not said what ", Parameter(unknown[0]), " stands for.")

    def _comparison(self, work: Judged, link: Relation, step: CheckedStep) -> None:
        facts, (left, op, right) = self.facts, link
        points = facts.points(left, right)
        pairs = [(value(left, point), value(right, point)) for point in points]
        if op == "propto" and not is_probabilistic(right):
            ways = [Prob(left.event & left.given)] if isinstance(left, Prob) else []
            true = any(self.beliefs.agree(way, right, facts) for way in ways) or None
        elif op == "!=" and points:
            true = not facts.equal(left, right)  # "not in general"
        elif op != "propto" and len(pairs) == 1 and pairs[0][0] is not None and pairs[0][1] is not None:
            true = COMPARISONS[op](pairs[0][0], pairs[0][1])
        else:
            true = facts.entails(link)
        if true:
            step.status, step.rule = "given" if link in facts.givens else "ok", None
        elif true is None:
            step.status, step.message = "undecided", ("It could not be decided whether this holds.",)
        elif origin := work.origin or self._follows(link):
            step.status, step.message = "carried", (f"This follows from the mistake on line {origin}.",)
        elif self.context.open and len(work.sides) == 2 and op != "propto" and self._adopt(link):
            step.status = "given"
        else:
            self._wrong(work, link, None, step)
            if op in COMPARISONS and len(pairs) > 1 and facts.assuming(link).worlds.consistent:
                self.mistaken = (facts.assuming(link), step.line)

    mistaken: tuple[Facts, int] | None = None  # the givens, with an inequality that was wrongly drawn from them

    def _follows(self, link: Relation) -> int:
        if self.mistaken and self.mistaken[0].entails(link):
            return self.mistaken[1]
        lefts = [(link.left, 0), *self.beliefs.readings(link.left, self.facts, True, False)]
        for left, one in lefts[:8]:
            for right, other in [(link.right, 0), *islice(self.beliefs.readings(link.right, self.facts, True, False), 8)]:
                a, b = self.facts.constant(left), self.facts.constant(right)
                if (one or other) and a is not None and b is not None and link.op in COMPARISONS and COMPARISONS[link.op](a, b):
                    return one or other
        for wrong in reversed(self.judged[-6:]):
            for step, left, right in zip(wrong.steps, wrong.sides, wrong.sides[1:]):
                if step.status == "wrong" and step.relation and step.relation.op in COMPARISONS and link.op in COMPARISONS:
                    if self.context.general.assuming(Relation(left, step.relation.op, right)).entails(link):
                        return step.line
        return 0

    def _equality(self, work: Judged, at: int, written: Sequence[Side], step: CheckedStep) -> None:
        facts, sides, op = self.facts, work.sides, written[at].op
        if (
            self.context.open
            and self._is_news(sides[at - 1], sides[at])
            and at == 1
            and self._adopt(equation(*sides[:2]), sure=True)
        ):
            return
        points = facts.points(sides[at - 1], sides[at])
        if not points:
            true = facts.entails(equation(sides[at - 1], sides[at]))
            if true is None:
                self._beyond_events(equation(sides[at - 1], sides[at]), step)
            elif true:
                step.status = "ok"
            else:
                step.status, step.message, work.origin = "wrong", ("This does not hold for every value.",), step.line
            return
        link = Relation(sides[at - 1], op, sides[at])
        if all(same(value(link.left, point), value(link.right, point)) for point in points):
            stated = facts.stated.get(link.left.key) is not None and is_plain_value(link.right)
            step.status, step.rule = ("given", None) if stated and not work.origin else ("ok", name_rule(link, facts))
            return
        if self._explain(work, at, link, step) or self._reread(work, at, written, step):
            return
        if work.origin and self._recovers(work, at):
            step.status, step.message = "ok", ("This is the right value again, though it does not follow from the side before.",)
        elif not (len(points) > 1 and self._assume(work, at, link, step)):
            self._wrong(work, link, self.latest.get(link.left.key) if at == 1 else None, step)

    def _recovers(self, work: Judged, at: int) -> bool:
        head = work.sides[work.since]
        wrong_here = any(step.status in ("wrong", "carried") for step in work.steps)
        return (
            wrong_here
            and at > work.since + 1
            and Beliefs().agree(head, work.sides[at], self.facts)
            and not self.facts.equal(work.sides[at - 1], work.sides[at])
            and not Beliefs().agree(work.sides[at - 1], work.sides[at], self.facts)
        )

    def _explain(self, work: Judged, at: int, link: Relation, step: CheckedStep) -> bool:
        """Whether a rounding, or an earlier mistake, accounts for a link that is not exactly true."""
        facts, beliefs, (left, op, right) = self.facts, self.beliefs, link
        approximate, first = op == "approx", at == 1
        start = max([work.since, *(index + 1 for index, each in enumerate(work.steps) if each.status in ("wrong", "carried"))])
        earlier = [left, *reversed(work.sides[start : at - 1][-4:])]
        if any(beliefs.agree(side, right, facts, approximate, first) for side in earlier):
            step.status, step.rule = "rounded", name_rule(link, facts)
            return True
        for mistaken in (False, True) if beliefs.values or beliefs.repairs else ():
            rights = [(right, 0), *islice(beliefs.readings(right, facts, mistaken, first and bool(lone(left))), 48)]
            lefts = [(left, 0), *islice(beliefs.readings(left, facts, mistaken, True), 96)]
            for a, one in lefts:
                for b, other in rights if a is left else rights[: 1 + 3 * has_terms(right)]:
                    if (a is not left or b is not right) and mistaken == bool(one or other):
                        if beliefs.agree(a, b, facts, approximate, first):
                            work.origin = one or other or work.origin
                            step.status, step.rule = "rounded", name_rule(link, facts)
                            return True
        return False

    def _reread(self, work: Judged, at: int, written: Sequence[Side], step: CheckedStep) -> bool:
        """A denominator that lacks its brackets, and a percentage reached by multiplying by 100."""
        sides, facts, beliefs = work.sides, self.facts, self.beliefs
        for index in (at, 0) if at == 1 else (at,):
            after = sides[index + 1] if index and index + 1 < len(sides) else None
            readings = [
                (self.context.prepare(other), "The denominator needs brackets; it was read with them.")
                for other in written[index].others
            ]
            if (
                after is not None
                and facts.equal(sides[index], after)
                or after is not None
                and beliefs.agree(sides[index], after, facts)
            ):
                readings = []
            following = sides[index + 1 :] if index else sides[1:]
            percent = any(isinstance(side, Number) and side.text.endswith("%") for side in following[:2])
            if percent and sides[index].parts and any(number.value == 100 for number in numbers(sides[index])):
                readings.append((Div(sides[index], Number(100)), "Multiplying by 100 gives a percentage: write 100%."))
            for reading, note in readings:
                reading = substitute(reading, self.bound)
                pair = (sides[at - 1], reading) if index else (reading, sides[1])
                if self._explain(Judged(work.chain, list(pair)), 1, Relation(pair[0], written[at].op, pair[1]), step):
                    sides[index], step.message = reading, (note,)
                    step.status = "ok" if facts.equal(*pair) else step.status
                    return True
        return False

    # what the writer supposes

    def _is_news(self, left: Formula, right: Formula) -> bool:
        """A value for a probability that nothing so far could have fixed, which is told without any search."""
        stated = value(right, {}) if isinstance(left, Prob) else None
        if not isinstance(left, Prob) or stated is None or not 0 < stated < 1 or not self.facts.logic.point(left.event):
            return False
        own = set(self.facts.logic.variables(left.event))
        return (
            own.isdisjoint(self.facts.variables) and self.facts.apart(left.event, left.given) and not self.facts.logic.certainties
        )

    def _adopt(self, relation: Relation, sure: bool = False) -> bool:
        facts = self.facts.assuming(relation)
        if not sure and (not facts.worlds.consistent or facts.worlds.vacuous):
            return False
        self.facts = facts
        for number in numbers(relation.right):
            unit, digits = precision(number.text) if is_decimal(number) else (Fraction(0), 0)
            if (
                number.value
                and (digits > 2 or number.text.endswith((".33", ".67", ".66", ".17")))
                and number.text[-1] not in "05"
            ):
                self.beliefs.slack += unit / number.value
        return True

    def _assume(self, work: Judged, at: int, link: Relation, step: CheckedStep) -> bool:
        """Among terms that are still free, takes the link as one more given, if it can be one."""
        context, facts, (left, _, right) = self.context, self.facts, link
        symbolic = is_probabilistic(left) and is_probabilistic(right)
        counts = any(isinstance(term, Count) for term in terms(left, right).values())
        if not context.open and (symbolic or not (counts or _SUPPOSED.search(work.chain.lead))):
            return False
        relation = equation(left, right)
        if symbolic:
            found = confusion_in(left, right, facts, self.beliefs)
            alone = sum(map(is_probabilistic, work.sides)) == 2 or all(
                isinstance(side, Prob) or not has_terms(side) for side in work.sides
            )
            if found and not (found.mistake.licence and context.assumes(found.mistake.licence)):
                # Two probabilities may just happen to be equal, if the writer says so.
                if found.depth or not isinstance(right, Prob) or not _SUPPOSED.search(work.chain.lead):
                    return self._unsure(link, step)
            elif not found and (terms(right).keys() <= terms(left).keys() or same_terms_as_a_rule(left, right, facts)):
                return self._unsure(link, step)
            elif not found and not alone and not (context.assumes("independent") or context.assumes("exclusive")):
                step.status, step.message = "undecided", ("This is not true in general, and nothing stated makes it true.",)
                self._adopt(relation)
                return True
        elif left.parts and not has_terms(right) and isinstance(work.sides[work.since], Prob) and not work.origin:
            put, wanted = [node for node in walk(right) if is_plain_value(node)], [n for n in walk(left) if isinstance(n, Term)]
            known = [found for term in wanted if (found := facts.fixed(term))]
            if len(put) >= len(wanted) and not all(
                any(self.beliefs.agree(Number(k), node, facts) for node in [*put, *walk(right)]) for k in known
            ):
                return False
            relation = equation(work.sides[work.since], right)
        elif lone(left):
            relation = relation.mirrored()
        if work.origin:
            step.status = "ok"
            return True
        return self._adopt(relation) or self._unsure(link, step)

    def _unsure(self, link: Relation, step: CheckedStep) -> bool:
        """How X > 3 bears on X > 1 is not known without a problem, so no step about them is called wrong."""
        if self.context.vague.isdisjoint(atom.key for atom in atoms(link.left, link.right)):
            return False
        step.status, step.message = "undecided", ("This depends on the values that the variable can take, which are not given.",)
        return True

    # mistakes

    def _wrong(self, work: Judged, link: Relation, before: Formula | None, step: CheckedStep) -> None:
        facts, beliefs, restore = self.facts, self.beliefs, self.context.restore
        if self.context.vague and self._unsure(link, step):
            return
        key = ("diagnosis", repr(link), str([n.text for n in numbers(link.left, link.right)]), repr(before), *sorted(self.above))

        def work_out() -> tuple[Diagnosis, tuple[Relation, ...]]:
            found = diagnose(link, before, self.above, facts, Beliefs())
            return found, correction(link, found, facts)

        diagnosis, corrected = facts.remember(key, work_out)
        step.status, step.mistake, step.message = "wrong", diagnosis.mistake, restore(diagnosis.message)
        step.correction = tuple(each for each in restore(corrected) if isinstance(each, Relation))
        if found := diagnosis.confusion:
            step.example = restore(counterexample(found.term, found.taken, facts))
            beliefs.hold(found.term, found.taken, step.line)
            beliefs.mend(facts.constant(found.taken), found.term, step.line)
        elif link.op in EQUALITIES and is_probabilistic(link.left) and is_probabilistic(link.right):
            step.example = restore(counterexample(link.left, link.right, facts))
        if diagnosis.miscopied:
            beliefs.mend(*diagnosis.miscopied, step.line)
        work.origin = step.line

    def _remember(self, work: Judged) -> None:
        facts, beliefs, sides = self.facts, self.beliefs, work.sides
        self.judged.append(work)
        self.seen.update(number.value for number in numbers(*sides))
        self.above = set(terms(*sides))
        ops = [step.relation.op for step in work.steps if step.relation]
        end = next((at for at, op in enumerate(ops) if op not in EQUALITIES), len(ops))
        head, *rest = sides[: end + 1] if not (lone(sides[0]) and end == 1) else sides[1::-1]
        if rest:
            self.latest[head.key] = rest[-1]
        origin, rough = 0, False
        for side, step in zip(rest, work.steps):
            rough |= step.status == "rounded"
            origin = origin or (work.origin if step.status in ("wrong", "carried") else 0)
            if not (origin or rough) or (origin and step.status == "ok"):
                continue
            written, exact = value(side, {}), facts.constant(head)
            if isinstance(head, Term):
                beliefs.hold(head, side, origin)
            elif len(points := facts.points(head, side)) == 1:
                for key, term in islice(terms(head, side).items(), 8):
                    if key not in facts.stated and (root := solved(equation(head, side), key, points[0])) is not None:
                        beliefs.hold(term, Number(root), origin)
            if origin and written != exact:
                beliefs.mend(written, head, origin)
            elif written is not None and exact is not None and written != exact and is_plain_value(side):
                beliefs.note_rounding(written, exact)
