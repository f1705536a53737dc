"""Long computations say how far they are. A listener may raise to stop them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[float, str], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(done: float, task: str) -> None:
    """Tell the listener, if there is one, that the fraction `done` of `task` is finished."""
    if listener := _listener.get():
        listener(done, task)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send this thread's reports to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
