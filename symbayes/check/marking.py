"""A homework file, marked: its sections, its names, its steps, its answers and its score."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache

from ..core.errors import InputError
from ..core.events import And, Compare, Event, Name, Not, Or, both, either, negate
from ..core.formulas import Formula, Parameter, Prob, Relation, map_events, terms
from ..core.printing import plain
from ..core.problem import Grouping, Problem, Prose, Question
from ..read.chains import Chain, Unreadable
from ..read.formulas import notation_of, read_event
from ..read.homework import Homework, Section, read_homework
from ..read.sums import atoms
from ..worlds.claims import Reading
from .diagnosis import hint
from .facts import Facts, is_probabilistic
from .goals import Outcome, is_target, outcome, targets
from .judging import Judge
from .mistakes import MISTAKES
from .names import Match, Matcher, Vocabulary, renamed, roughly_true
from .report import CheckedStep, Part, Report
from .sections import picked, questions, share_out
from .tidying import ANY_NUMBER, Tidier, guessed_cases, sides_of
from .working import Context

SLIP, MISTAKE, UNFINISHED = Fraction(1, 4), Fraction(1, 2), Fraction(1, 2)  # as shares of a question's marks


class Exercise:
    """A problem made ready for marking. With none, the writer states the givens."""

    def __init__(self, problem: Problem | None = None) -> None:
        self.open, self.problem = problem is None, problem or Problem()
        self.facts = Facts(self.problem)
        reading = self.facts.worlds.reading
        if reading.families:  # any number of cases is checked as three
            sized = [_at_size(question, reading) for question in self.problem.questions]
            self.facts = Facts(replace(reading.instance(self.problem, ANY_NUMBER), questions=sized))
        if not self.open and self.facts.worlds.consistent is False:
            lines = self.facts.worlds.conflict() or [0]
            raise InputError(
                "the problem's givens contradict each other", "run symbayes derive on it", file=self.problem.file, line=lines[0]
            )
        self.vocabulary = Vocabulary(self.facts)
        self.questions = self.facts.problem.questions
        self.targets = [target for question in self.questions for target in targets(question, self.facts)]
        claimed = terms(*(side for question in self.questions if question.target is None for side in question.formulas()[:1]))
        self.targets += claimed.values()
        self.marks = [question.marks or Fraction(1) for question in self.questions]


def _at_size(question: Question, reading: Reading) -> Question:
    def sized(formula: Formula) -> Formula:
        return reading.at_size(formula, ANY_NUMBER)

    claim = tuple(link.map(sized) for link in question.claim) if isinstance(question.claim, tuple) else question.claim
    return replace(
        question,
        target=question.target and sized(question.target),
        in_terms_of=tuple(map(sized, question.in_terms_of)),
        claim=claim,
    )


class Marker:
    """Marks any number of files against the same problems, and grows quicker as it goes.

    `names` maps a writer's name to an event of the problem, such as {"H": "not D"}. `section` picks a part of each file by its
    heading. With `hints`, feedback says where and what, but gives no answer.
    """

    def __init__(
        self, problems: Sequence[Problem] = (), names: Mapping[str, str] | None = None, section: str = "", hints: bool = False
    ) -> None:
        self.exercises = [Exercise(problem) for problem in problems]
        self.nothing = Exercise()
        self.section, self.hints = section, hints
        self.overrides: list[Match] = [{} for _ in problems]
        for name, meaning in (names or {}).items():
            for exercise, override in zip(self.exercises, self.overrides):
                event = read_event(meaning, exercise.problem)
                if all(map(exercise.vocabulary.knows, atoms(Prob(event)))):
                    override[read_event(name).key] = event
            if not any(read_event(name).key in override for override in self.overrides):
                raise InputError(f"'{meaning}' is no event of the problem", "write it as in --name 'H=not D', with --problem")

    def check(self, text: str, file: str = "") -> Report:
        """Raises InputError only if the file cannot be read at all."""
        work = read_homework(text, file)
        sections = picked(work.sections, self.section, file) if self.section else work.sections
        report = Report(file, [], notation=notation_of(work.scope))
        if self.exercises:
            shares = share_out(sections, [exercise.facts for exercise in self.exercises])
            for exercise, share, override in zip(self.exercises, shares, self.overrides):
                report.parts.append(self._mark(exercise, share, work, override))
            marked = {id(section) for share in shares for section in share}
            if rest := [s for s in sections if id(s) not in marked and is_probabilistic(*sides_of(s.chains))]:
                titles = ", ".join(section.title or "the opening" for section in rest[:8]) + ", …" * (len(rest) > 8)
                report.notes.append((f"Not checked, as it seems to be about other questions: {titles}.",))
        else:
            groups = [group for group in questions(sections) if any(section.items for section in group)]
            parts = [self._mark(self.nothing, group, work, {}) for group in groups]
            report.parts = [part for part in parts if part.steps] or [self._mark(self.nothing, sections, work, {})]
        for step in report.steps:
            if work.cells:
                step.cell = bisect_right(work.cells, step.line)
            if self.hints and step.status == "wrong":
                step.message, step.example, step.correction = hint(step.mistake), (), ()
        return report

    def _mark(self, exercise: Exercise, sections: Sequence[Section], work: Homework, override: Match) -> Part:
        @cache
        def describe(name: str) -> str:
            return next(filter(None, (section.description(name) for section in (*sections, work.sections[0]))), "")

        chains = [chain for section in sections for chain in section.chains]
        tidy = Tidier(sides_of(chains), exercise.vocabulary, describe)
        tidied = {id(formula): tidy(formula) for formula in sides_of(chains)}
        lines = [[tidied[id(side.formula)] for side in chain.sides] for chain in chains]
        names = {atom.key: atom for atom in atoms(*tidied.values())}
        general = summed = self.nothing.facts
        for family in tidy.families():
            summed = summed.assuming(Grouping(0, "partition", family))
        if exercise.open or not all(map(exercise.vocabulary.knows, names.values())):
            for kind, members in guessed_cases(lines, tidy.families()):
                general = general.assuming(Grouping(0, kind, members))
        matches = [{}] if exercise.open else _matches(exercise, chains, lines, names, override, describe, summed)

        def mark(match: Match) -> Part:
            foreign = (
                set()
                if exercise.open
                else {
                    k
                    for k, atom in names.items()
                    if k not in match and not (isinstance(atom, Compare) and exercise.vocabulary.knows(atom))
                }
            )
            changes = {key: event for key, event in match.items() if event.key != key}
            # A name of the problem's that the writer uses for something else must not be taken for the problem's.
            changes |= {key: Name(key + "\u200b") for key in foreign & exercise.vocabulary.own.keys()}
            foreign = {changes[key].key if key in changes else key for key in foreign}

            def prepare(formula: Formula) -> Formula:
                formula = tidied.get(id(formula)) or tidy(formula)
                return renamed(formula, changes) if changes else formula

            context = Context(
                prepare,
                _restorer(changes, names),
                lambda kind: any(s.assumes(kind) for s in sections),
                general,
                foreign,
                tidy.vague,
                exercise.open,
            )
            judge = Judge(general if exercise.open else exercise.facts, context)
            judge.deciding = any(question.kind == "decide" for question in exercise.questions)
            part = _part(exercise, judge, sections, work)
            part.names = {plain(names[key]): event for key, event in match.items() if key in names}
            return part

        best, *others = map(mark, matches)
        if any(other.verdict != best.verdict for other in others):
            best.verdict, best.score = "review", None
            best.notes.append(("The names can be matched to the problem's events in two ways, with different verdicts.",))
            for step in best.steps:
                if step.status == "wrong":
                    step.status, step.mistake, step.example, step.correction = "undecided", None, (), ()
                    step.message = ("This is false if the names are matched as shown.",)
        return best


def _matches(
    exercise: Exercise,
    chains: Sequence[Chain],
    lines: list[list[Formula]],
    names: Mapping[str, Name | Compare],
    override: Match,
    describe: Callable[[str], str],
    general: Facts,
) -> list[Match]:
    vocabulary, facts = exercise.vocabulary, exercise.facts
    fixed = {key: vocabulary.own[key] for key in names if key in vocabulary.own} | {
        k: e for k, e in override.items() if k in names
    }
    strange = [key for key, atom in names.items() if key not in fixed and not vocabulary.knows(atom)]
    defined = [key for key in fixed if key not in override and isinstance(names[key], Name) and describe(plain(names[key]))]
    if not strange and not defined:
        return [fixed]
    links = [
        Relation(left, side.op, right)
        for chain, sides in zip(chains, lines)
        for left, right, side in zip(sides, sides[1:], chain.sides[1:])
        if is_probabilistic(left, right)
        and all(not isinstance(t, Parameter) or k in facts.parameters for k, t in terms(left, right).items())
    ]
    if not strange and all(roughly_true(link.map(lambda side: renamed(side, fixed)), facts) for link in links):
        return [fixed]
    heads = [side for sides in lines for side in sides if not side.parts and is_probabilistic(side)]

    def reaches(match: Match) -> bool:
        whole = [head for head in heads if all(atom.key in match or atom.key not in strange + defined for atom in atoms(head))]
        return any(is_target(renamed(head, match), target, facts) for head in whole for target in exercise.targets)

    def is_general(link: Relation) -> bool:
        return (
            is_probabilistic(link.left)
            and is_probabilistic(link.right)
            and link.op == "="
            and general.equal(link.left, link.right)
        )

    matcher = Matcher(vocabulary, links, {key: event for key, event in fixed.items() if key not in defined}, reaches)
    return matcher.search(
        {key: (plain(names[key]), describe(plain(names[key]))) for key in (*strange, *defined)[:40]}, is_general
    )


def _restorer(changes: Match, names: Mapping[str, Name | Compare]) -> Callable[[Prose], Prose]:
    """Feedback speaks in the writer's own names."""
    back: Match = {}
    for key, event in changes.items():
        if key in names:
            back.setdefault(event.key, names[key])
    for key, event in changes.items():
        if key in names and negate(event).key not in names.keys() - changes.keys():
            back.setdefault(negate(event).key, negate(names[key]))

    def event_back(event: Event) -> Event:
        if event.key in back and (event.key not in names or event.key in changes):
            return back[event.key]
        if isinstance(event, Not):
            return negate(event_back(event.event))
        if isinstance(event, And | Or):
            return (both if isinstance(event, And) else either)(*map(event_back, event.parts))
        return event

    def part_back(part: str | Formula | Relation | Event) -> str | Formula | Relation | Event:
        if isinstance(part, Relation):
            return part.map(lambda side: map_events(side, event_back))
        return part if isinstance(part, str) else event_back(part) if isinstance(part, Event) else map_events(part, event_back)

    return lambda prose: tuple(map(part_back, prose)) if back else prose


def _part(exercise: Exercise, judge: Judge, sections: Sequence[Section], work: Homework) -> Part:
    steps: list[CheckedStep] = []
    for item in (item for section in sections for item in section.items):
        if isinstance(item, Unreadable):
            message = (f"This could not be read: {item.reason}.",)
            steps.append(CheckedStep(item.line, item.column, "unreadable", source=item.text, message=message))
        else:
            steps += judge.judge(item)
    outcomes = [outcome(question, judge, sections) for question in exercise.questions]
    worked = any(step.status != "given" for step in steps)
    had_steps = bool(steps)
    steps += [each.step for each in outcomes if each.step]
    notes = judge.notes + [judge.context.restore(each.note) for each in outcomes if each.note]
    answers = [each.answer for each in outcomes]
    statuses = {step.status for step in steps}
    unfinished = "missing" in answers or not (worked or outcomes)
    ends = [sections[0].line, sections[-1].line + sections[-1].text.count("\n")] if sections else [0, 0]
    hidden = [
        f"{what} on line {line}"
        for what, lines in (("a picture", work.pictures), ("code", work.code))
        for line in lines
        if ends[0] <= line <= ends[1]
    ]
    if unfinished and hidden:
        notes.append((f"There is {hidden[0]}, which was not read.",))
    if not had_steps and not steps:
        notes.append(("No formula was found." if sections else "No part of the file seems to be about this problem.",))
    if "wrong" in statuses:
        verdict = "incorrect"
    elif (
        statuses & {"undecided", "unreadable"} or {"unclear", "wrong"} & set(answers) or not had_steps or (unfinished and hidden)
    ):
        verdict = "review"
    else:
        verdict = "incomplete" if "missing" in answers else "correct"
    answer = "wrong" if "wrong" in answers else "right" if answers and set(answers) == {"right"} else "missing"
    out_of = sum(exercise.marks, Fraction(0)) if outcomes else None
    score = None if verdict == "review" or not outcomes else _score(exercise.marks, outcomes, steps)
    return Part(exercise.problem.file, verdict, answer, score, out_of, [s.title for s in sections if s.title], steps, notes=notes)


def _score(marks: Sequence[Fraction], outcomes: Sequence[Outcome], steps: Sequence[CheckedStep]) -> Fraction:
    """Each original mistake costs once, and what is carried from it costs nothing."""
    begun = any(step.status in ("ok", "rounded") for step in steps)
    earned = sum(worth * (1 if each.answer in ("right", "wrong") else UNFINISHED * begun) for worth, each in zip(marks, outcomes))
    costs = [SLIP if step.mistake and MISTAKES[step.mistake].slip else MISTAKE for step in steps if step.status == "wrong"]
    if not begun and not any(each.answer == "right" for each in outcomes) and all(step.status != "carried" for step in steps):
        return Fraction(0)
    return max(earned - sum(costs) * sum(marks, Fraction(0)) / len(marks), Fraction(0))


def check_work(
    text: str,
    file: str = "",
    problems: Sequence[Problem] = (),
    names: Mapping[str, str] | None = None,
    section: str = "",
    hints: bool = False,
) -> Report:
    """For many files, make one `Marker` and call its `check`."""
    return Marker(problems, names, section, hints).check(text, file)
