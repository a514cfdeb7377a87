"""Problem files as a teacher types or pastes them: each is read as meant, or refused with its cause."""

import random
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

import pytest

from symbayes.core.errors import InputError
from symbayes.core.latex import LatexPrinter
from symbayes.core.numbers import rounded
from symbayes.core.printing import plain
from symbayes.core.problem import Notation
from symbayes.read.formulas import read_formula
from symbayes.read.problems import read_problem
from symbayes.solving.solve import solve
from symbayes.write.printers import UnicodePrinter
from symbayes.write.records import solution_record

TWO = "P(A) = 0.3\nP(B) = 0.4\n"
VENN = TWO + "P(A and B) = 0.1\n"
DIE = "variable X: 1..6 uniform\n"


def record(text):
    return solution_record(solve(read_problem(text)))


def table(*rows):
    return "\n".join(["table:", *rows, "find P(A)"])


MEANT = [
    (TWO + "A and B are independent.\nfind P(A or B)", "29/50"),
    (TWO + "independent A and B\ncalculate P(A or B)", "29/50"),
    (TWO + "Suppose that A and B are mutually exclusive events\nWhat is P(A or B)?", "7/10"),
    (TWO + "P(C) = 0.5\nA, B, and C are independent\nP(A and B and C) = ?", "3/50"),
    (TWO + "P(C) = 0.5\nP(A and B) = 0.1\nindependent C, A and B\nfind P(A and B and C)", "1/20"),
    ("P(A|C) = 1/2\nP(B|C) = 1/3\nA and B are independent given C\nfind P(A and B | C)", "1/6"),
    ("(1) P(A) = 0.3\n(2) P(B) = 0.4\n- P(A and B) = 0.1\n(a) P(A or B) = ?", "3/5"),
    ("1. Given P(A) = 0.3\nii) find P(not A)", "7/10"),
    ("- P(A) + 1 = 0.3\nfind P(A)", "7/10"),
    ("let prior = 0.1\nP(A) = 2 prior\nfind P(A)", "1/5"),
    (VENN + "find P(neither A nor B)", "2/5"),
    (VENN + "find P(A but not B)", "1/5"),
    (VENN + "find P(A or B but not A)", "3/10"),
    (VENN + "find P(either A or B but not (both A and B))", "1/2"),
    ("P(both red) = 0.2\nfind P(not both red)", "4/5"),
    ("P(Rain) = 0.3\nP(L | Rain) = 0.4\nP(L | No rain) = 0.1\nfind P(L)", "19/100"),
    *((f"variable X: {values} uniform\nfind P(X=1)", "1/4") for values in ("1-4", "1 to 4", "{1,2,3,4}")),
    ("partition 1, 2\nP(1) = 0.3\nfind P(2)", "7/10"),
    ("table:\n\tSmoker\tNon-smoker\nM\t30\t70\nF\t20\t80\nfind P(Smoker)", "1/4"),
    (table("Sex\tA\tB\tGrand Total", "M\t30\t70\t100", "F\t20\t80\t100", "Grand Total\t50\t150\t200"), "1/4"),
    (table("\tA\tB\t", "M\t30\t70\t100", "F\t20\t80\t100"), "1/4"),
    (table("Sex\tA\tB\t\t", "M\t30\t70\t\t", "F\t20\t80\t\t"), "1/4"),
    ("table: | | A | B |\n  | M | 1 | 3 |\n  | F | 1 | 3 |\nfind P(A)", "1/4"),
    (table(",A,B", "M,30,70", "F,20,80"), "1/4"),
    (table(";A;B", "M;0,15;0,35", "F;0,1;0,4"), "1/4"),
    (table("      A  not A", "  M  30     70", "  F  20     80"), "1/4"),
    (table("| | A | B | **Total** |", "|--|--|--|--|", "| **M** | 30 | 70 | 100 |", "| F | 20 | 80 | 100 |"), "1/4"),
    (table("\tA\tB", "M\t30\t?", "F\t20\t80", "N = 200"), "1/4"),
    (table("\tA\tB\tOther", "M\t1\t2\t3", "F\t2\t1\t3", "event Other: any other"), "1/4"),
]


@pytest.mark.parametrize("text, exact", MEANT)
def test_read_as_meant(text, exact):
    assert [answer.get("exact") for answer in record(text)["answers"]] == [exact]


@pytest.mark.parametrize("marks", ["[2]", "[2 marks]", "(2 marks)", ", 2 marks", "2 points."])
def test_marks_are_no_factor(marks):
    (question,) = read_problem(f"find P(A) {marks}").questions
    assert (plain(question.target), question.marks) == ("P(A)", 2)


def test_claims_in_words():
    answers = record(VENN + "show that P(A or B) = 0.6\ndetermine whether A and B are independent")["answers"]
    assert [answer["status"] for answer in answers] == ["proved", "refuted"]


REFUSED = [
    ("find P(A) (2)", "marks or a factor"),
    ("P(A) = 0.3 (the prevalence)", "remark or a factor"),
    ("N = 30 students\nn(A) = 18 students", "remark or a factor"),
    ("P(A) = 1 in 1000", "1/1000"),
    ("A and B are not independent", "!="),
    ("A ⊥ B", "independent A, B"),
    ("let R be the event that it rains", "event R:"),
    (DIE + "find P(X is even)", "which values of X"),
    (DIE + "find P(X~0)", "0 is a number"),
    (DIE + "independent not X, A", "X!=1"),
    (DIE + "find P(X')", "X!=1"),
    ("P(A) = 19^99600", "power of ten"),
    ("P(A) = 1/19^99600", "power of ten"),
    (table("\tYes\tNo", "Yes\t1\t2", "No\t3\t4"), "both a row and a column"),
    (table("\tA\tB\tGesamt", "M\t30\t70\t100", "F\t20\t80\t100"), "total of the others"),
    (table("\tA\tB", "M\t30\t-", "F\t20\t80"), "0 or ?"),
    (table("      A   B", "  M      70", "  F  20  80"), "1 cells, not 2"),
]


@pytest.mark.parametrize("text, words", REFUSED)
def test_refused_with_its_cause(text, words):
    with pytest.raises(InputError) as caught:
        read_problem(text)
    assert caught.value.line and words in caught.value.message + caught.value.hint


def test_words_of_logic_in_a_name_get_a_note():
    assert "is read as one name" in record(VENN + "find P(A only)")["notes"][0]


def test_a_coefficient_stands_beside_a_root_or_pi():
    formula = read_formula("2 sqrt(17) + sqrt(2 pi)")
    assert UnicodePrinter(Notation())(formula) == "2√17 + √(2π)"
    assert LatexPrinter(Notation())(formula).replace(" ", "") == r"2\sqrt{17}+\sqrt{2\pi}"
    assert read_formula("2√17 + √(2π)") == formula


def test_long_numbers_round_as_short_ones_do():
    rng = random.Random(1)
    ties = [Fraction(125 * 10**4000 + nudge, 10**4003) for nudge in (-1, 1)] + [Fraction(-125 * 10**4000)]
    for value in ties + [Fraction(rng.getrandbits(rng.randint(1, 15_000)), rng.getrandbits(12_000)) for _ in range(20)]:
        assert rounded(value, 2) == Context(2, ROUND_HALF_UP).divide(Decimal(value.numerator), Decimal(value.denominator))
