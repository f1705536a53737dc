"""Who has the processor when a class changes a control all at once.

Threads that share it all finish late. In a queue the first is answered at once, and even the last
gains, since less time is lost in switching.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event, Lock
from time import monotonic

TURN = 0.06  # seconds, after which a long rerun carries on beside the queue


class _Turn:
    def __init__(self) -> None:
        self.begun, self.over, self.lapses = Event(), Event(), 0.0


_queue: list[_Turn] = []  # only its last place, since each rerun knows the one ahead
_mine: ContextVar[_Turn] = ContextVar("turn")
_JOINING, _REFINING = Lock(), Lock()


@contextmanager
def in_turn() -> Iterator[None]:
    """Wait for the rerun that came before, until it ends or has had its turn."""
    _mine.set(mine := _Turn())
    with _JOINING:
        before, _queue[:] = _queue[:], [mine]
    for ahead in before:
        ahead.begun.wait()
        ahead.over.wait(ahead.lapses - monotonic())
    mine.lapses = monotonic() + TURN
    mine.begun.set()
    try:
        yield
    finally:
        mine.over.set()


@contextmanager
def giving_way(seconds: float = 1.5) -> Iterator[None]:
    """Work that only refines a picture lets the queue go first, and is done one piece at a time."""
    _mine.get(_Turn()).over.set()
    with in_turn():
        pass
    my_turn = _REFINING.acquire(timeout=seconds)
    try:
        yield
    finally:
        if my_turn:
            _REFINING.release()
