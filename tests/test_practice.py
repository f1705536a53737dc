"""Practice questions, solved again from their own wording."""

import re
from fractions import Fraction
from math import exp

import numpy as np
import pytest

from engine.errors import LabError
from engine.practice import KINDS, question
from tests.lab import open_link, prose


def numbers(text):
    return [float(n) for n in re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?", text.replace("−", "-"))]


def solve_table(asked):
    cells = asked.given.map(Fraction)
    query = re.search(r"is P\((.*)\)\?", asked.text)[1]
    x, y = re.search(r"x\d", query)[0], re.search(r"y\d", query + " y1")[0]
    both, px, py = cells.loc[y, x], cells[x].sum(), cells.loc[y].sum()
    assert cells.sum().sum() == 1
    if "|" in query:
        return both / (py if query.startswith("X") else px)
    return px + py - both if " or " in query else px


def solve_update(asked):
    w0, w1, w2, step, x1, x2, y = numbers(asked.text)
    j = int(re.search(r"What is w(\d)", asked.text)[1])
    return [w0, w1, w2][j] + step * (y - 1 / (1 + exp(-w0 - w1 * x1 - w2 * x2))) * [1, x1, x2][j]


def solve_mle(asked):
    data = np.array(numbers(asked.text))
    if "Gaussian" in asked.text:
        return data.var()
    return 1 / data.mean() if "exponential" in asked.text else data.mean()


def solve_parameters(asked):
    *classes, n, k = numbers(asked.text)
    if classes:
        return classes[0] - 1 + classes[0] * n * (k - 1)
    return (
        n * (k - 1) if "all independent" in asked.text else (k**n - 1) * (1 + ("two" in asked.text))
    )


@pytest.mark.parametrize("kind", KINDS)
def test_answers_follow_from_the_wording(kind):
    questions = [question(kind, seed) for seed in range(60)]
    assert len({(asked.text, asked.answer) for asked in questions}) > 25
    for asked in questions:
        right = float(globals()[f"solve_{kind}"](asked))
        assert float(asked.answer) == pytest.approx(right)
        assert asked.accepts(f"{right:,.0f}" if asked.exact else f"{right:.3g}")
        assert not asked.accepts(f"{right + 1 if asked.exact else right * 1.03 + 1e-9:.9f}")
        assert asked.working


def test_words_get_a_message():
    with pytest.raises(LabError, match="Write a number"):
        question("mle").accepts("a half")


def test_the_page_marks_and_shows_the_working():
    asked = question("parameters", 3)
    lab = open_link("?view=practice&kind=parameters&seed=3&answer=1")
    assert lab.info and not lab.success and "The answer is" not in prose(lab)
    lab.text_input[0].set_value(str(asked.answer)).run()
    assert lab.success
    lab.toggle[0].set_value(True).run()
    assert f"The answer is **{asked.answer}**" in prose(lab)
    lab.button[0].click().run()
    assert dict(lab.query_params) == {"view": "practice", "kind": "parameters", "seed": "4"}
