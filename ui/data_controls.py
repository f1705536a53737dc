"""The picker's controls. Out of sight they draw nothing, and only read the link."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from ui import controls, link, run
from ui.controls import N

T = TypeVar("T")


def ranged(
    shown: bool, draw: Callable[..., N], label: str, key: str, low: N, high: N, default: N,
    **more: Any,
) -> N:  # fmt: skip
    """`draw` is `controls.slider` or `controls.number`."""
    if shown:
        return draw(label, key, low, high, default, **more)
    return _unseen(key, default, controls.within(low, high), (low, high))


def ladder(shown: bool, label: str, key: str, rungs: Sequence[N], default: N) -> N:
    if shown:
        return controls.ladder(label, key, rungs, default)
    return ranged(False, controls.slider, label, key, rungs[0], rungs[-1], default)


def switch(shown: bool, label: str, key: str, default: bool, **more: Any) -> bool:
    if shown:
        return controls.switch(label, key, default, **more)
    return bool(_unseen(key, int(default), ("0", "1").index, (0, 1)))


def _unseen(key: str, default: T, read: Callable[[str], T], ends: tuple[T, T]) -> T:
    value = default
    with suppress(ValueError, OverflowError):
        value = read(link.get(key) or "")
    run.current().controls[key] = run.Control(str(value), tuple(map(str, ends)))
    return value
