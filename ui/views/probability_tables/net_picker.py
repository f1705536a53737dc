"""Choose a Bayes net: a classic, an uploaded BIF file, or one fitted to the chosen data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import orjson
import streamlit as st

from engine.errors import LabError
from engine.probability import net_edits
from engine.probability.classic_nets import CLASSICS, classic_net
from engine.probability.counting import telling_columns
from engine.probability.net_fitting import MAX_COLUMNS, SHAPES, Sample, fit_net, refit
from engine.probability.network import BayesNet
from ui import controls, escape, link
from ui.cache import compute
from ui.calls import Upload
from ui.data_picker import choose_frame
from ui.downloads import download
from ui.layout import more, panel
from ui.views.probability_tables.columns import (
    choose_label,
    choose_smoothing,
    choose_weight,
    usual_weight,
)

# Settings that name a net's variables, and so mean nothing for the next net.
NAMING = (
    "evidence",
    "around",
    "x",
    "y",
    "given",
    "path",
    "ask",
    "step",
    "first",
    "variable",
    "query",
)


@dataclass(frozen=True)
class Chosen:
    source: str  # a key of CLASSICS, "upload" or "data"
    base: BayesNet  # before any edit
    typed: BayesNet  # with the edits
    net: BayesNet  # and with its tables fitted to the data, if that is asked for

    @property
    def fitted(self) -> bool:
        return self.source == "data" or self.net is not self.typed

    @property
    def busiest(self) -> str:
        """The variable with the largest table."""
        return max(self.net, key=lambda v: self.net[v].values.size)

    def edit(self, change: Callable[[BayesNet], BayesNet]) -> bool:
        """From a callback: keep a change in the link, or else say why it cannot be made."""
        key = f"net.{self.source}"
        edits = link.get(key) or ""
        try:
            if self.source == "data":
                net = change(self.typed)
                moved = {v: own for v, own in net.parents.items() if own != self.net.parents[v]}
                text = orjson.dumps(net_edits.read_arrows(edits) | moved).decode()
            else:  # from the link, which holds any edit that has arrived since the net was drawn
                net = change(net_edits.apply_edits(self.base, edits))
                text = net_edits.write_edits(self.base, net)
        except LabError as error:
            st.session_state["net refusal"] = str(error)
            return False
        link.put(key, text or None)
        return True


def choose_net() -> Chosen:
    """Draws its menu in the panel."""
    upload = st.session_state.get("net upload")
    names = {name: classic.title for name, classic in CLASSICS.items()}
    names |= {"data": "Fitted to the data"} | ({"upload": "Your BIF file"} if upload else {})
    with panel():
        source = controls.menu("Net", "net", names, "asia", then=_forget_names)
        files = st.popover("Open or save BIF", width="stretch")
        files.file_uploader("A net in BIF", key="net uploader", on_change=_keep_upload)
        undo = st.container()
        if edits := link.get(f"net.{source}") or "":
            undo.button(
                "Undo all edits", type="tertiary", on_click=link.put, args=[f"net.{source}", None]
            )
    if link.get("net") == "upload" and not upload:
        st.caption("This link is about a net from a file. Open that BIF file to see it.")

    if source == "data":
        base = typed = net = _from_data(edits)
    else:
        base = (
            compute(BayesNet.read_bif, upload)
            if upload and source == "upload"
            else compute(classic_net, source)
        )
        typed = net = compute(net_edits.apply_edits, base, edits) if edits else base
        with more():
            help_ = "The data needs a column for each variable, holding its states."
            fit = controls.switch("Fit the tables to the data", "net.fit", help=help_)
            alpha = choose_smoothing("net.alpha", 1.0) if fit else 0.0
        if fit:
            frame = choose_frame()
            net = compute(refit, typed, frame, usual_weight(frame), alpha)
    with files:
        download("Save this net", "net.bif", net.to_bif)
    return Chosen(source, base, typed, net)


def choose_parents(chosen: Chosen, v: str) -> None:
    """The arrows into v. They are kept with the other edits, so this control's own key is not."""

    def changed() -> None:
        parents = orjson.loads(link.get("parents") or "[]")
        link.put("parents", None)
        chosen.edit(lambda net: net_edits.with_parents(net, v, parents))

    link.put("parents", None)
    others = [u for u in chosen.net if u != v]
    label = f"Arrows into {escape.markdown(v)}"
    controls.several(
        label, "parents", others, chosen.net.parents[v], then=changed, placeholder="None"
    )


def refusal() -> str | None:
    """Why the last edit was not made. It is said once."""
    return st.session_state.pop("net refusal", None)  # type: ignore[no-any-return]


def footnote(chosen: Chosen, drawn: Sequence[str], around: Sequence[str], *hints: str) -> None:
    """What is drawn, what reading or fitting assumed, and whose net it is."""
    notes = [
        *hints,
        *chosen.base.notes,
        *(chosen.net.notes if chosen.net is not chosen.base else []),
    ]
    if len(drawn) < len(chosen.net):
        centre = ", ".join(list(dict.fromkeys(around))[:3])
        notes.insert(
            0,
            f"Drawn: the {len(drawn)} of {len(chosen.net):,} variables nearest to {centre}. "
            "A number such as +2 counts arrows to the rest. The answer is for the whole net.",
        )
    if chosen.source in CLASSICS:
        lead = "Source:" if chosen.net is chosen.base else "Changed from"
        notes.append(f"{lead} {CLASSICS[chosen.source].credit}.")
    elif chosen.source == "upload":
        notes.append(f"From {st.session_state['net upload'].name}.")
    st.caption(escape.markdown(" ".join(notes)))


def _from_data(edits: str) -> BayesNet:
    frame, label = choose_label(choose_frame())
    columns = [str(name) for name in frame]
    with more():
        weight = choose_weight(frame, "data.net_weight")
        telling = compute(telling_columns, frame, label, weight, 4)
        chosen = controls.several(
            "Columns, the root first", "data.net", [c for c in columns if c != weight],
            sorted(telling, key=lambda c: c != label), max_selections=MAX_COLUMNS,
        )  # fmt: skip
        shape = controls.menu("Arrows to start from", "net.shape", SHAPES)
        bins = controls.slider("Bins for numbers", "net.bins", 2, 6, 3)
        alpha = choose_smoothing("net.alpha", 1.0)
    arrows = {
        v: [u for u in own if u in chosen]
        for v, own in net_edits.read_arrows(edits).items()
        if v in chosen
    }
    return compute(
        fit_net, compute(Sample.from_frame, frame, chosen, weight, bins), shape, arrows, alpha
    )


def _forget_names() -> None:
    for key in (*NAMING, "net.fit"):
        link.put(key, None)


def _keep_upload() -> None:
    if file := st.session_state["net uploader"]:
        if "net upload" in st.session_state or link.get("net") != "upload":  # else a link awaits it
            _forget_names()
            link.put("net.upload", None)
        st.session_state["net upload"] = Upload(file.getvalue(), file.name)
        link.put("net", "upload")
