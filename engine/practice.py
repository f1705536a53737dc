"""Practice questions with fresh numbers from a seed, marked and worked by the engine."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pandas as pd

from engine.errors import LabError
from engine.optimize.update import one_update, spell
from engine.probability import Table, parameters
from engine.probability.mle.derivation import derive
from engine.probability.notation import brief, in_full, read_number


@dataclass(frozen=True, eq=False)
class Question:
    text: str
    answer: Fraction | float
    working: list[tuple[str, str]]  # each line's plain words, and its TeX if any
    given: pd.DataFrame | None = None
    exact: bool = False  # else three significant digits are enough

    def accepts(self, typed: str) -> bool:
        """Whether a typed decimal, fraction or percentage is the answer."""
        text = typed.strip().replace("−", "-")
        if self.exact:
            text = text.replace(",", "").replace(" ", "")
        size = read_number(text.removeprefix("-"), "Your answer")
        value = -size if text.startswith("-") else size
        if self.exact or not self.answer:
            return value == self.answer
        last_digit = 10.0 ** (np.floor(np.log10(abs(float(self.answer)))) - 2)
        return bool(abs(value - self.answer) <= last_digit)

    @property
    def answer_text(self) -> str:
        return in_full(self.answer) if isinstance(self.answer, Fraction) else spell(self.answer)


def table_query(rng: np.random.Generator) -> Question:
    states = {"Y": ["y1", "y2"], "X": ["x1", "x2", "x3"]}
    counts = 1 + rng.multinomial(14, np.full(6, 1 / 6))
    table = Table.from_counts(states, counts.reshape(2, 3))
    table = Table(states, table.values)  # as probabilities, so that the working shows no counts
    x, y = f"X={rng.choice(states['X'])}", f"Y={rng.choice(states['Y'])}"
    query = str(rng.choice([f"P({x} | {y})", f"P({y} | {x})", f"P({x} or {y})", f"P({x})"]))
    answer = table.query(query)
    cells = pd.DataFrame(table.values, states["Y"], states["X"]).map(brief)
    working = [(step.text, "") for step in answer.steps]
    return Question(
        f"This is the joint table P(X, Y). What is {query}?", answer.value, working, cells
    )


def sgd_update(rng: np.random.Generator) -> Question:
    x, y = rng.choice([-2, -1, 1, 2, 3], 2), int(rng.integers(2))
    w, step = rng.integers(-2, 3, 3) / 2, float(rng.choice([0.1, 0.2, 0.5]))
    update, j = one_update(x, y, w, step), int(rng.integers(3))
    text = (
        f"Logistic regression has weights (w0, w1, w2) = ({', '.join(map(spell, w))}), where w0 is "
        f"the intercept. SGD with step {step} sees x = ({', '.join(map(spell, x))}) with label "
        f"y = {y}. What is w{j} after this one update?"
    )
    working = [(f"{line.code}:  {line.arithmetic}", "") for line in update.working()]
    return Question(text, float(update.after[j]), working)


def maximum_likelihood(rng: np.random.Generator) -> Question:
    n = int(rng.integers(4, 7))
    family, parameter, data = [
        ("Bernoulli", "p", rng.permutation([0, 1, *rng.integers(2, size=n)])),
        ("Poisson", "rate", rng.integers(1, 8, n)),
        ("exponential", "rate", rng.integers(1, 10, n) / 2),
        ("Gaussian", "variance", rng.choice(10, n, replace=False)),
    ][rng.integers(4)]
    derivation = derive(family, data)
    text = (
        f"The values {', '.join(map(spell, data))} are independent draws from one {family} "
        f"distribution. What is the maximum likelihood estimate of its parameter “{parameter}”?"
    )
    working = [(step.words, step.formula) for step in derivation.steps]
    return Question(text, float(derivation.params[parameter]), working)


def parameter_count(rng: np.random.Generator) -> Question:
    n, states, classes = (int(rng.integers(low, high)) for low, high in [(3, 7), (2, 5), (2, 6)])
    sizes, these = [states] * n, f"{n} variables with {states} states each"
    model, count = [
        (f"the full joint table of {these}", parameters.full_count(sizes)),
        (f"the joint of {these}, all independent", parameters.independent_count(sizes)),
        (f"two independent groups, each of {these}", parameters.grouped_count([sizes, sizes])),
        (
            f"naive Bayes with {classes} classes and {these}",
            parameters.naive_bayes_count(classes, sizes),
        ),
    ][rng.integers(4)]
    working = [("A distribution over c outcomes sums to 1, so it has c − 1 free numbers.", "")]
    text = f"How many free parameters are there in {model}?"
    return Question(text, Fraction(count.value), [*working, (str(count), "")], exact=True)


KINDS: dict[str, Callable[[np.random.Generator], Question]] = {
    "table": table_query,
    "update": sgd_update,
    "mle": maximum_likelihood,
    "parameters": parameter_count,
}


def question(kind: str, seed: int = 0) -> Question:
    if kind not in KINDS:
        raise LabError(f"Choose a kind of question from: {', '.join(KINDS)}.")
    return KINDS[kind](np.random.default_rng(seed))
