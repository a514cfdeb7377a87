"""Limits on input and on work. Work is counted, not timed, so that the same input gives the same output."""

FILE_BYTES = 5_000_000
NESTING = 60
DIGITS = 1_000  # in a written number
EXPONENT = 10_000  # of ten in a written number
POWER_BITS = 1_000_000  # in the value of a power, a factorial or a binomial coefficient
VALUES = 10_000  # of a variable, a `vary` line or a finite sum
POLYNOMIAL_TERMS = 200_000  # multiplications in one product of polynomials
OUTCOMES = 1 << 18  # for a problem that does not factor
REGIONS = 1_100  # of its Venn diagram
SEARCH_TERMS = 40_000  # probabilities that one derivation may pass through
SIMPLEX_WORK = 6_000_000  # entries updated in one linear programme
Z3_WORK = 3_000_000  # z3's own resource count, for one query
TEX_SECONDS = 180  # for one run of TeX, the only work that is timed
ELIMINATION_WORK = 400_000  # partial sums in one probability of a factored model
INDEPENDENCE_EQUATIONS = 1_100  # for the independences that no network captures
SMALL_WORLDS = 14_000  # tried in the search for a few equally likely outcomes
Z3_SECONDS = 3  # a last stop for one query, where z3 does not count its work
VARIANTS = 1_000  # of a handout
ROOM = 40  # lines to write on after a question, which must fit one page
DRAWS = 200  # of its `vary` lines that are tried, beyond five for each variant
EXAMPLE_ROWS = 256  # outcomes listed in an example
MACRO_EXPANSIONS = 50_000  # in one homework file
STEPS = 20_000  # in one homework file
NAME_TRIALS = 20_000  # partial matchings of a writer's event names to the problem's
