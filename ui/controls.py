"""Widgets whose values live in the link. Keys and option ids are public; labels are not.

Labels and help are Markdown: pass users' text through `escape.markdown`. Menu options are literal.
A value that a link gets wrong falls back to the default, and numbers are held to their range.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from math import isfinite
from typing import Any, TypeVar

import orjson
import streamlit as st

from ui import link, run

T = TypeVar("T")
N = TypeVar("N", int, float)
Options = Mapping[str, str] | Sequence[str]  # id -> label, or ids that are their own labels


def _bound(
    widget: Callable[..., Any],
    label: str,
    key: str,
    default: T,
    read: Callable[[str], T],
    choices: Iterable[T],
    write: Callable[[T], str] = str,
    then: Callable[[], None] | None = None,
    **options: Any,
) -> T:
    value, text, name = default, link.get(key), f"{link.scope(key)}:{key}"
    if text is not None:
        with suppress(ValueError, TypeError, OverflowError):
            value = read(text)
    # The browser must be told the value again when its option is relabelled.
    look = options.get("format_func", str)(value) if isinstance(value, str) else None
    state = st.session_state
    if state.get(f"{name} look") != look or name not in state or state[name] != value:
        state[name], state[f"{name} look"] = value, look

    def changed() -> None:
        new = st.session_state[name]
        late = name != f"{link.scope(key)}:{key}"  # from the view just left
        if not late and (not isinstance(new, str) or new in options.get("options", [new])):
            link.put(key, None if new is None else write(new))
            if then:
                then()

    # A widget that is new to the browser, on another page or out of a fold, shows its default.
    if widget == st.selectbox:
        options["index"] = options["options"].index(value)
    else:
        options["default" if widget in (st.segmented_control, st.multiselect) else "value"] = value
    widget(label, key=name, on_change=changed, **options)
    run.current().controls[key] = run.Control(write(value), tuple(map(write, choices)))
    return value


def within(low: N, high: N) -> Callable[[str], N]:
    def read(text: str) -> N:
        if not isfinite(float(text)):
            raise ValueError(text)
        return min(max(type(low)(text), low), high)

    return read


def _one_of(
    widget: Any, label: str, key: str, options: Options, default: str | None, **more: Any
) -> str:
    labels = dict(options) if isinstance(options, Mapping) else {o: o for o in options}
    ids = list(labels)
    return _bound(
        widget, label, key, default if default in labels else ids[0],
        lambda text: ids[ids.index(text)], ids,
        options=ids, format_func=lambda id_: labels.get(id_, id_), **more,
    )  # fmt: skip


def menu(label: str, key: str, options: Options, default: str | None = None, **more: Any) -> str:
    """One of many. `then=` runs after a change, to reset whatever depended on it."""
    return _one_of(st.selectbox, label, key, options, default, **more)


def buttons(label: str, key: str, options: Options, default: str | None = None, **more: Any) -> str:
    """One of a few, all in sight. These labels are Markdown."""
    return _one_of(st.segmented_control, label, key, options, default, required=True, **more)


def several(
    label: str, key: str, options: Options, default: Sequence[str], **more: Any
) -> list[str]:
    """Any number of options, in the order chosen."""
    labels = dict(options) if isinstance(options, Mapping) else {o: o for o in options}

    def read(text: str) -> list[str]:
        chosen = [id_ for id_ in dict.fromkeys(orjson.loads(text)) if id_ in labels]
        return chosen[: more.get("max_selections")]

    extremes: list[list[str]] = [[], list(labels)[: more.get("max_selections")]]
    return _bound(
        st.multiselect, label, key, list(default), read, extremes,
        lambda ids: orjson.dumps(ids).decode(),
        options=list(labels), format_func=lambda id_: labels.get(id_, id_), **more,
    )  # fmt: skip


def slider(
    label: str, key: str, low: N, high: N, default: N, step: N | None = None, **more: Any
) -> N:
    return _bound(
        st.slider, label, key, default, within(low, high), (low, high),
        min_value=low, max_value=high, step=step, **more,
    )  # fmt: skip


def ladder(label: str, key: str, rungs: Sequence[N], default: N, **more: Any) -> N:
    """A slider over chosen values, such as 0.01, 0.03, 0.1. A link may land between them."""
    read, options = within(rungs[0], rungs[-1]), {*rungs, default}
    with suppress(ValueError):
        options.add(read(link.get(key) or ""))
    more.setdefault("format_func", lambda v: f"{v:,}" if isinstance(v, int) else f"{v:g}")
    return _bound(
        st.select_slider, label, key, default, read, (rungs[0], rungs[-1]),
        options=sorted(options), **more,
    )  # fmt: skip


def number(
    label: str, key: str, low: N, high: N, default: N, step: N | None = None, **more: Any
) -> N:
    return _bound(
        st.number_input, label, key, default, within(low, high), (low, high),
        min_value=low, max_value=high, step=step, **more,
    )  # fmt: skip


def seed(key: str = "seed", label: str = "Seed") -> int:
    return number(label, key, 0, 999_999, 0)


def switch(label: str, key: str, default: bool = False, **more: Any) -> bool:
    return _bound(
        st.toggle, label, key, default, lambda text: bool(("0", "1").index(text)), (False, True),
        lambda on: str(int(on)), **more,
    )  # fmt: skip


def text(label: str, key: str, default: str = "", lines: int = 1, **more: Any) -> str:
    """Typed text. Whatever reads it enforces its own length limit, since links are not typed."""
    if lines > 1:
        more["height"] = 24 * lines + 44
    widget = st.text_area if lines > 1 else st.text_input
    return _bound(widget, label, key, default, str, ("",), **more)
