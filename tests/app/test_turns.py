"""Visitors are served in order, and none waits for another's long run."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from engine.classify import LogisticRegression
from engine.progress import listening
from ui import turns


@pytest.fixture
def pool():
    with ThreadPoolExecutor(3) as threads:
        yield threads


def rerun(work=lambda: "done"):
    with turns.in_turn():
        return work()


def test_a_rerun_waits_for_the_one_ahead_even_if_that_fails(pool, monkeypatch):
    monkeypatch.setattr(turns, "TURN", 60)
    with pytest.raises(ZeroDivisionError), turns.in_turn():
        behind = pool.submit(rerun)
        with pytest.raises(TimeoutError):
            behind.result(0.1)
        raise ZeroDivisionError
    assert behind.result(30) == "done"


def test_a_long_rerun_loses_its_turn(pool):
    with turns.in_turn():
        assert pool.submit(rerun).result(30) == "done"


def test_refining_a_picture_gives_up_its_turn(pool, monkeypatch):
    monkeypatch.setattr(turns, "TURN", 60)
    with turns.in_turn(), turns.giving_way():
        assert pool.submit(rerun).result(30) == "done"


def test_one_fit_does_not_hold_up_another(pool):
    others, begun = [], Event()

    def fit():
        return LogisticRegression().fit([[0], [0], [1], [1]], [0, 1, 0, 1]).predict_proba([[0]])

    def meanwhile(_done, _task):
        if not begun.is_set():
            begun.set()
            others.append(pool.submit(fit).result(30))

    with listening(meanwhile):
        fit()
    assert others[0].tolist() == [[0.5, 0.5]]
