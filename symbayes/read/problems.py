"""Problem files. Declarations are read first, so the order of the lines does not matter."""

from __future__ import annotations

import math
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter

from ..core import limits
from ..core.errors import InputError, OverBudget
from ..core.events import SURE, Event, Name, name_key, negate
from ..core.formulas import ONE, Call, Div, Formula, Number, Parameter, Pow, Prob, Relation, equation, substitute, terms, walk
from ..core.numbers import constant
from ..core.problem import (
    STARTS,
    Data,
    Family,
    Given,
    Grouping,
    Independent,
    Law,
    Network,
    Problem,
    Question,
    Variable,
)
from .arithmetic import Parser
from .cursor import Scope, comma_style
from .files import with_plain_lines
from .formulas import declare, finish, notation_of
from .names import lowered_names, name_notes, refuse_non_events, refuse_products, refuse_run_together
from .phrasing import free_words, hint_for, refuse_remark, separate_last, take_marks, take_relationship
from .prose import read_prose
from .ranges import read_values, spell_range
from .spellings import RELATIONS
from .statements import GROUPINGS, KEYWORDS, PROSE, QUESTIONS, Entry, split_statements
from .tables import read_table
from .tokens import tokenize

# Each group is read before the next; all other statements come last.
_DECLARATIONS = (("let", "vary"), ("variable",), ("event",), ("background", "partition"))
_LAW = re.compile(r"(?:[~∼]|\\sim\b)\s*(?:\\[a-z]+\{)?\\?[A-Za-z]+\}?\s*(?:\\left)?\(")


def read_problem(text: str, file: str = "", values: Mapping[str, Formula] | None = None) -> Problem:
    """`values` sets parameters, in place of the file's own `let` and `vary` lines."""
    text = with_plain_lines(text)
    try:
        if len(text) > limits.FILE_BYTES:
            raise InputError(f"the file is larger than {limits.FILE_BYTES // 1_000_000} MB")
        reader = _Reader(text, file, values or {}, {"e"})
        problem = reader.read()
        # Whether N, e and pi are constants shows only once the whole file has been read.
        scope = reader.scope
        constants = {"N"} if scope.styles["counts"] else set()
        constants |= {"pi"} if scope.random else set()
        aliases = lowered_names(scope, reader.declared, text)
        if aliases or constants & scope.parameters or ("e" in scope.parameters and re.search(r"\be\^", text)):
            reader = _Reader(text, file, values or {}, constants | ({"e"} - scope.parameters))
            reader.problem.aliases.update(aliases)
            problem = reader.read()
        return problem
    except InputError as error:
        raise error.place(text, file) from None


class _Reader:
    def __init__(self, text: str, file: str, values: Mapping[str, Formula], constants: set[str]) -> None:
        self.problem = Problem(file=file, text=text)
        self.text, self.entries = split_statements(text)
        self.values = {name_key(name): value for name, value in values.items()}
        self.formal = "\n".join([self.text[e.body : e.end] for e in self.entries if e.keyword not in (*PROSE, "event")])
        self.scope = Scope(
            True, self.problem.aliases, self.problem.variables, constants=constants, comma=comma_style(self.formal)
        )
        self.words = free_words(self.formal)
        self.starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self.declared: set[str] = set()
        self.described: list[tuple[Event, str]] = []
        self.set_at: dict[str, int] = {}

    def line_of(self, offset: int) -> int:
        return bisect_right(self.starts, offset)

    def read(self) -> Problem:
        problem, scope = self.problem, self.scope
        for entry in self.entries:
            if self._is_law(entry):
                scope.random.add(name_key(tokenize(self.text, entry.start, entry.end)[0].text))
        for keywords in _DECLARATIONS:
            for entry in self.entries:
                if entry.keyword in keywords:
                    self._read(entry)
            if "let" in keywords:
                self._settle()
        for entry in self.entries:
            if not any(entry.keyword in keywords for keywords in (*_DECLARATIONS, PROSE)):
                self._read(entry)
        problem.statements.sort(key=lambda statement: statement.line)
        refuse_run_together(scope, self.declared)
        refuse_products(scope, self.text)
        refuse_non_events(scope, self.declared)
        problem.notes += name_notes(problem, scope, self.declared)
        problem.descriptions = {event: read_prose(words, scope) for event, words in self.described}
        for entry in self.entries:
            if entry.keyword == "text":
                problem.paragraphs.append(read_prose(self.text[entry.body : entry.end], scope))
            elif entry.keyword in PROSE:
                setattr(problem, entry.keyword, read_prose(self.text[entry.body : entry.end], scope))
        problem.notation = notation_of(scope)
        problem.decimals = (
            problem.notation.decimal_comma or re.search(r"(?<!\.)\.\d|%|\de-\d|\bpercent\b", self.formal) is not None
        )
        return problem

    def _is_law(self, entry: Entry) -> bool:
        found = not entry.keyword and _LAW.search(self.text, entry.start, entry.end)
        return bool(found) and not re.compile(r"[^|~∼]*[(\[]").match(self.text, entry.start, entry.end)

    def _read(self, entry: Entry) -> None:
        line, keyword, end = self.line_of(entry.start), entry.keyword, entry.end
        if keyword == "table":
            self.problem.statements += read_table(self.text, entry.body, end, self.scope, self.line_of)
            return
        if keyword == "event" and (colon := re.compile("[:：]").search(self.text, entry.body, end)):
            end = colon.start()
        parser = Parser(self.text, tokenize(self.text, entry.body, max(end, entry.body)), self.scope)
        try:
            if keyword == "event":
                self._event(parser, self.text[end + 1 : entry.end].strip())
            elif keyword in QUESTIONS:
                self._question(parser, line, keyword)
            elif keyword == "partition" and (family := self._family(parser, line)):
                self.problem.statements.append(family)
                self.scope.families.append(family)
            elif keyword in GROUPINGS or keyword == "independent":
                self.problem.statements.append(self._relationship(parser, line, keyword))
            elif keyword:
                getattr(self, f"_{keyword}")(parser, line)
            elif self._is_law(entry):
                self._law(parser, line)
            else:
                self._given(parser, line)
            finish(parser)
        except OverBudget as error:
            raise InputError(str(error), offset=entry.start) from None
        except InputError as error:
            if error.message.startswith("expected") or error.message.endswith("no statement") or keyword == "event":
                error.hint = hint_for(self.text[entry.start : entry.end]) or error.hint
            raise

    def _name(self, parser: Parser, example: str, then: str = "") -> str:
        if parser.token.kind != "word":
            parser.expected("a name", f"write it as in '{example}'")
        name = parser.phrase() if then == ":" else parser.take().text
        if then and not (parser.accept(":") or parser.accept("=") or parser.accept("in")):
            parser.expected(f"'{then}'", f"write it as in '{example}'")
        return name

    def _from(self, parser: Parser, line: int) -> None:
        if parser.token.text.lower() not in STARTS:
            parser.expected("counts, definitions or theorems")
        self.problem.start = parser.take().text.lower()

    def _set(self, parser: Parser, example: str, sign: str) -> str:
        token = parser.token
        key = name_key(self._name(parser, example, sign))
        if key in self.set_at:
            parser.fail(f"{token.text} is already set on line {self.line_of(self.set_at[key])}", token=token)
        self.set_at[key] = token.start
        return key

    def _let(self, parser: Parser, line: int) -> None:
        while True:
            key = self._set(parser, "let p = 0.01", "=")
            self.problem.settings[key] = parser.side()
            if parser.peek().kind != "word" or not (parser.accept(",") or parser.accept(";")):
                return

    def _vary(self, parser: Parser, line: int) -> None:
        key = self._set(parser, "vary p: 0.01, 0.02", ":")
        spell_range(parser)
        values = read_values(parser)
        self.problem.varied[key], self.problem.varied_lines[key], self.problem.settings[key] = tuple(values), line, values[0]

    def _settle(self) -> None:
        """Put the settings into each other, in whatever order they were written."""
        settings = self.problem.settings
        settings.update(self.values)
        needs = {key: [name for name in terms(value) if name in settings] for key, value in settings.items()}
        try:
            for key in TopologicalSorter(needs).static_order():
                settings[key] = substitute(settings[key], settings)
                if needs[key] and sum(1 for _ in walk(settings[key])) > 4 * limits.NESTING:
                    raise InputError(f"{key} stands for too long a formula", offset=self.set_at.get(key, 0))
        except CycleError as error:
            key = error.args[1][0]
            raise InputError(f"{key} is set in terms of itself", offset=self.set_at.get(key, 0)) from None
        self.scope.settings = settings

    def _variable(self, parser: Parser, line: int) -> None:
        first, example = parser.token, "variable Weather: sun, rain"
        names = [self._name(parser, example)] if parser.peek().kind == "," else []
        while names and parser.accept(",") and parser.peek().kind == ",":
            names.append(self._name(parser, example))
        names.append(self._name(parser, example, ":"))
        last = len(parser.tokens) - 2 - (parser.tokens[-2].kind == ".")
        uniform = parser.tokens[last].text.lower() == "uniform" and last > parser.at
        if uniform:
            del parser.tokens[last - (parser.tokens[last - 1].kind == ",") : -1]
        values: list[Number | Parameter] = []
        spell_range(parser)
        if all(
            token.kind != "word" or name_key(token.text) in self.scope.settings or token.text == "step"
            for token in parser.tokens[parser.at :]
        ) and any(token.kind == "number" for token in parser.tokens[parser.at :]):
            for formula in read_values(parser):
                if (value := constant(formula)) is None:
                    parser.fail("a value must be a number or a name", token=first)
                values.append(formula if isinstance(formula, Number) else Number(value))
        while not values or parser.accept(",") or parser.accept(";"):
            if parser.token.kind not in ("word", "number", "+", "-"):
                parser.expected("a value", f"write it as in '{example}'")
            text = parser.phrase()
            values.append(Number(int(text)) if text.isdecimal() and len(text) < 99 else Parameter(text))
        if len(values) > limits.VALUES or len(set(values)) < len(values):
            parser.fail(f"a variable has at most {limits.VALUES:,} values, each listed once", token=first)
        for name in names:
            if name_key(name) in self.scope.variables:
                parser.fail(f"the variable {name} is declared twice", token=first)
            variable = Variable(name, tuple(values))
            declare(self.scope, variable)
            self.declared.add(name_key(name))
            if uniform:
                share = Div(ONE, Number(len(values)))
                self.problem.statements += [Given(line, equation(Prob(each), share), "uniform") for each in variable.outcomes()]

    def _event(self, parser: Parser, description: str) -> None:
        event = parser.union()
        self.declared.add(event.key)
        while parser.accept(","):
            token, alias = parser.token, parser.union()
            name, meaning = (alias, event) if isinstance(alias, Name) else (negate(alias), negate(event))
            if alias == event:
                continue
            if not isinstance(name, Name) or name.key in self.declared or name == negate(meaning):
                parser.fail("this name already stands for another event", "give each event its own names", token)
            self.problem.aliases[name.key] = meaning
            self.scope.names.pop(name.key, None)
        if description:
            self.described.append((event, description))

    def _background(self, parser: Parser, line: int) -> None:
        token, self.scope.background = parser.token, parser.union()
        if not isinstance(self.scope.background, Name):
            parser.fail("the background is one name", "write it as in 'background I'", token)

    def _family(self, parser: Parser, line: int) -> Family | None:
        words = [token.text for token in parser.tokens if token.kind == "word"]
        stem, _, size = words[-1].rpartition("_") if words else ("", "", "")
        if not (stem and size.isalpha() and any(token.kind == "..." for token in parser.tokens)):
            return None
        if [name_key(word) for word in words[:-1]] != [f"{stem}{i}" for i in range(1, max(len(words), 2))]:
            parser.fail("cannot tell what the dots stand for", "write it as in 'partition H_1, ..., H_n'")
        if (count := constant(self.scope.settings.get(size, Parameter(size)))) is not None:
            parser.tokens[-2].text = f"{stem}_{count}"
            return None
        parser.go(len(parser.tokens) - 1)
        return Family(line, stem, size)

    def _relationship(self, parser: Parser, line: int, kind: str) -> Grouping | Independent:
        separate_last(parser)
        first, members = parser.token, tuple(parser.event_list())
        if len(members) < 2:
            parser.fail(f"'{kind}' needs at least two events", f"put commas between them, as in '{kind} A, B'", first)
        if kind != "independent":
            for variable in [each for each in members if each.key in self.scope.variables]:
                parser.fail(f"{variable.key} is a variable, not an event", f"name a value, as in {variable.key}=1", first)
            if kind == "partition":
                self.scope.partitions.append(members)
                self.declared.update(member.key for member in members)
            return Grouping(line, kind, members)
        if not (parser.accept_words("given") or parser.accept("|")):
            return Independent(line, members)
        conditions = parser.event_list() if parser.accept_words("each of") else [parser.event()]
        return Independent(line, members, tuple(map(parser.without_background, conditions)))

    def _network(self, parser: Parser, line: int) -> None:
        first = parser.token
        parents: dict[Name, dict[Name, None]] = {}
        edges: dict[tuple[Name, Name], None] = {}
        before = None
        while True:
            token, node = parser.token, parser.union()
            if not isinstance(node, Name):
                parser.fail("a node is the name of an event or a variable", "write it as in 'network A -> B'", token)
            parents.setdefault(node, {})
            if before is not None:
                parents[node][before] = edges[before, node] = None
            before = node if parser.accept("->") else None
            if before is None and not (parser.accept(",") or parser.accept(";")):
                break
        try:
            TopologicalSorter(parents).prepare()
        except CycleError as error:
            cycle = " -> ".join(node.name for node in error.args[1][:12])
            parser.fail(f"the network has a cycle: {cycle}", "remove or turn one of its arrows", first)
        self.problem.statements.append(Network(line, tuple(parents), tuple(edges)))

    def _law(self, parser: Parser, line: int) -> None:
        token = parser.token
        name = self._name(parser, "X ~ Normal(0, 1)")
        if name_key(name) in self.scope.settings:
            parser.fail(f"{name} is set to a value, so it cannot have a distribution", token=token)
        condition = parser.without_background(parser.event()) if parser.accept("|") else SURE
        if not parser.accept("~"):
            parser.expected("'~'", "write it as in 'X | H ~ Normal(0, 1)'")
        self.declared.add(name_key(name))
        self.scope.styles["comma"] += 1
        self.problem.statements.append(Law(line, name, condition, parser.distribution()))

    def _data(self, parser: Parser, line: int) -> None:
        token, name = parser.token, self._name(parser, "data X: 1.2, 0.7", ":")
        if name_key(name) not in self.scope.random:
            parser.fail(f"{name} has no distribution", f"add a line such as '{name} | theta ~ Bernoulli(theta)'", token)
        self.declared.add("data")
        self.problem.statements.append(Data(line, name, tuple(parser.items())))

    def _implication(self, parser: Parser, line: int) -> Grouping | None:
        sign = next((t for t in parser.tokens if t.kind in ("=>", "subset") or t.text.lower() == "implies"), None)
        if sign is None:
            return None
        first = parser.event()
        if parser.token is not sign:
            parser.expected("'implies'", "write it between two events, as in 'A implies B'")
        parser.take()
        return Grouping(line, "implies", (first, parser.event()))

    def _chain(self, parser: Parser, allowed: frozenset[str]) -> tuple[Relation, ...]:
        first = parser.token
        parser.counting = first.text == "N" and parser.peek().kind == "="
        links = parser.chain()
        for link in links:
            if link.op not in allowed:
                parser.fail("only an equation or an inequality can stand here", "numbers are exact: write =", first)
            _within_limits(link.left, link.right)
        if len(links) > 1:
            for before, token in zip(parser.tokens, parser.tokens[1 : parser.at]):
                if (
                    before.kind in ("number", ")", "percent")
                    and token.kind == "word"
                    and "\n" in self.text[before.end : token.start]
                ):
                    parser.fail("this line is indented, so it continues the one above", "remove the indent", token)
        return links

    def _given(self, parser: Parser, line: int) -> None:
        if kind := take_relationship(parser):
            self.problem.statements.append(self._relationship(parser, line, kind))
            return
        if implication := self._implication(parser, line):
            self.problem.statements.append(implication)
            return
        first, after = parser.token, parser.peek()
        if first.kind == "word" and len(first.text) > 2 and after.kind in ("word", ":", "end"):
            from difflib import get_close_matches

            close = get_close_matches(first.text.lower(), KEYWORDS, n=1)
            hint = f"did you mean '{close[0]}'?" if close else "start prose with 'text:' and a comment with #"
            parser.fail(f"'{first.text}' starts no statement", hint)
        refuse_remark(parser, self.words)
        while True:
            for link in self._chain(parser, RELATIONS - {"approx", "propto"}):
                self.problem.statements.append(Given(line, link))
            if parser.peek().kind == "end" or not (parser.accept(",") or parser.accept(";") or parser.accept_words("and")):
                return

    def _question(self, parser: Parser, line: int, kind: str) -> None:
        marks = take_marks(parser)
        if kind == "find":
            questions = [Question(line, kind, target) for target in self._targets(parser)]
            if parser.accept_words("in terms of"):
                wanted = tuple(self._targets(parser))
                for question in questions:
                    question.in_terms_of = wanted
        else:
            parser.accept_words("that")
            word = parser.token.text.lower()
            if word in (*GROUPINGS, "independent") and parser.peek().kind not in RELATIONS:
                parser.take()
            else:
                word = take_relationship(parser)
            if word:
                partitions = list(self.scope.partitions)
                questions = [Question(line, kind, claim=self._relationship(parser, line, word))]
                self.scope.partitions = partitions
            else:
                claim = self._implication(parser, line) or self._chain(parser, RELATIONS - {"approx"})
                questions = [Question(line, kind, claim=claim)]
        for question in questions:
            question.marks = marks and marks / len(questions)
        self.problem.questions += questions

    def _targets(self, parser: Parser) -> Iterator[Formula]:
        while True:
            target = parser.expression()
            _within_limits(target)
            yield target
            if parser.token.kind == "=" and parser.peek().kind == "?":
                parser.go(parser.at + 2)
            if parser.token.kind in RELATIONS:
                parser.fail("'find' takes an expression, not a claim", "use 'prove' or 'decide' for a claim")
            if parser.peek().kind == "end" or not (parser.accept(",") or parser.accept_words("and")):
                return
            parser.accept_words("and")


def _within_limits(*formulas: Formula) -> None:
    """Raises OverBudget for a number such as 9^9^9."""
    for formula in formulas:
        if formula.parts and (powers := [node for node in walk(formula) if isinstance(node, Pow | Call)]):
            for node in powers:
                constant(node)
            value = constant(formula)
            if value and abs(math.log10(abs(value.numerator)) - math.log10(value.denominator)) > limits.EXPONENT + 1:
                raise OverBudget(f"the number's power of ten is beyond {limits.EXPONENT:,}")
