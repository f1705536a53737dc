"""Bayes nets: evidence on the drawn graph, d-separation, elimination, and an editor."""

from math import exp, log

import orjson
import streamlit as st

from engine.errors import LabError
from engine.figures.probability_tables import nets as figures
from engine.figures.probability_tables.factors import step_chart
from engine.figures.probability_tables.net_layout import MOST_ROWS, arrange, arrange_tall
from engine.figures.probability_tables.nets import percent
from engine.probability.beliefs import Beliefs, beliefs
from engine.probability.classic_nets import CLASSICS
from engine.probability.elimination_steps import eliminate_stepwise
from engine.probability.events import Is
from engine.probability.network import BayesNet
from engine.probability.notation import decimal, listed, spell
from engine.probability.parameters import Count
from ui import controls, escape, link
from ui.cache import compute
from ui.layout import choose_part, details, facts, maths, more, panel, say, show, warn
from ui.views.probability_tables import net_editor
from ui.views.probability_tables.net_picker import Chosen, choose_net, footnote

PARTS = {
    "evidence": "Evidence",
    "separation": "d-separation",
    "elimination": "Elimination",
    "edit": "Edit",
}
md = escape.markdown


def draw() -> None:
    part = choose_part(PARTS)
    parts = {"separation": _separation, "elimination": _elimination, "edit": net_editor.draw}
    parts.get(part, _posteriors)(choose_net())


def _posteriors(chosen: Chosen) -> None:
    net = chosen.net
    with panel():
        evidence = _choose_evidence(chosen)
        layout = arrange(net, [around := _pair(chosen)[0]], figures.WIDE, bars=True)
        if partial := len(layout.boxes) < len(net):
            around = controls.menu("Draw around", "around", list(net), around)
            layout = arrange(net, [around], figures.WIDE, bars=True)
        if everything := partial and controls.switch("Show every posterior", "all"):
            layout = arrange_tall(net, [around], figures.WIDE[0])
        question = controls.text("Ask", "query", placeholder=f"P({spell(around)})").strip()
    answer = _answer(net, question) if question else None
    result = compute(beliefs, net, evidence, None if everything else list(layout.boxes))

    def clicked(x: float, y: float) -> None:
        v, row = layout.hit(x, y)
        if v is None or row is None or row == MOST_ROWS - 1 < len(net.states[v]) - 1:
            link.put("around", v if partial and v else link.get("around"))
            return
        new = {u: state for u, state in evidence.items() if u != v}
        if evidence.get(v) != net.states[v][row]:
            new[v] = net.states[v][row]
        try:
            net.posterior([], new)
            _put_evidence(new)
        except LabError as error:
            st.toast(md(error))

    height = int(layout.size[1]) + 80 if everything else None
    show(figures.beliefs_chart(layout, result), on_click=clicked, height=height)
    facts(**_facts(result))
    apart = " The question has its own conditions, and ignores the evidence on the graph."
    say(answer + apart * bool(evidence) if answer else _story(result, around))
    hint = "Click a bar to observe that state, and again to clear it."
    footnote(
        chosen, list(layout.boxes), [around], hint + " Click a name to centre on it." * partial
    )
    if everything and len(layout.boxes) < len(net):
        st.dataframe(result.numbers(), hide_index=True)
    maths(
        r"$$P(X \mid e) \propto \sum_{\text{hidden}} \prod_i P(X_i \mid \text{parents of } X_i)$$"
        "\n\nEach observed variable is held at its state. Every bar is exact, by variable "
        "elimination. Observing is not intervening: evidence flows against the arrows too."
    )


def _story(result: Beliefs, around: str) -> str:
    if case := result.explained_away:
        return (
            f"**Explaining away.** The other evidence raises {md(Is(case.cause, case.state))} from "
            f"{md(percent(case.prior))} to **{md(percent(case.raised))}**. "
            f"{md(Is(case.rival, result.evidence[case.rival]))} is another explanation of "
            f"{md(case.effect)}, and brings it back to **{md(percent(case.lowered))}**."
        )
    if not result.evidence:
        return "With no evidence, each bar is a prior: the net's joint, summed over all the rest."
    ln = result.log_evidence
    chance = decimal(exp(ln), 3) if ln > -600 else f"about 10^{ln / log(10):.0f}"
    told = f"The evidence has probability {chance}."
    if not (rise := result.rise(around)):
        return f"{told} It raises no other bar by more than half a percentage point."
    v, state, before, after = rise
    change = f"from {md(percent(before))} to **{md(percent(after))}**"
    return f"{told} It raises {md(Is(v, state))} {change}."


def _facts(result: Beliefs) -> dict[str, object]:
    """Each variable's first state, as {Burglary_before} and {Burglary_after}."""
    known: dict[str, object] = {f"{v}_before": float(p[0]) for v, p in result.prior.items()}
    known |= {f"{v}_after": float(p[0]) for v, p in result.posterior.items()}
    return known | ({"raised": case.raised} if (case := result.explained_away) else {})


def _answer(net: BayesNet, question: str) -> str | None:
    try:
        answer = compute(net.query, question)
    except LabError as error:
        warn(error)
        return None
    if answer.values.ndim == 0:
        return f"**{md(repr(answer))}**."
    cells = zip(answer.table.assignments(), answer.values.flat[:12], strict=False)
    spelt = "; ".join(f"{', '.join(where.values())}: {decimal(p)}" for where, p in cells)
    spelt += "; …" * (answer.values.size > 12)
    return f"**{md(answer.text)}** is {md(spelt)}. {md(answer.sums)}"


def _separation(chosen: Chosen) -> None:
    net, (x, y) = chosen.net, _pair(chosen)
    if len(net) < 2:
        raise LabError("A path needs two variables. Add one under “Edit”.")
    with panel():
        xs = controls.several("Is", "x", list(net), [x], placeholder=x) or [x]
        ys = controls.several("independent of", "y", list(net), [y], placeholder=y) or [y]
        given = controls.several(
            "once these are observed?",
            "given",
            list(net),
            [],
            placeholder="Nothing",
            then=lambda: link.put("path", None),
        )
    result = compute(net.separation, xs, ys, given)
    paths = {path.text: path for path in result.paths}
    path = next(iter(paths.values()), None)
    if len(paths) > 1:
        with panel():
            path = paths[controls.menu("Path drawn", "path", list(paths))]
    around = [*(path.variables if path else ()), *xs, *ys]
    around += [j.witness for j in (path.junctions if path else ()) if j.witness]
    layout = arrange(net, around, figures.WIDE)

    def clicked(x: float, y: float) -> None:
        if (v := layout.hit(x, y)[0]) and v not in xs + ys:
            toggled = [u for u in given if u != v] if v in given else [*given, v]
            link.put("given", orjson.dumps(toggled).decode())
            link.put("path", None)

    show(figures.path_chart(layout, result, path), on_click=clicked)
    ends = md(f"{listed(xs)} and {listed(ys)}")
    condition = md(f" given {listed(given)}") if given else "with nothing observed"
    verdict = (
        f"{ends} are **d-separated** {condition}, so independent whatever the tables hold."
        if result.separated
        else f"{ends} are **not d-separated** {condition}, so they may be dependent."
    )
    state = "blocked" if path and path.blockers else "active"
    why = f"{md(path.text)} is {state}: {md(path.reason)}." if path else "No path joins them."
    facts(path=path.text if path else "none", reason=path.reason if path else "no path joins them")
    say(f"{verdict} {why}")
    footnote(
        chosen,
        list(layout.boxes),
        [*xs, *ys],
        "Click a variable to observe it, and again to clear it.",
    )
    with details("Every path" if result.complete else f"The {len(paths)} shortest paths, of more"):
        st.dataframe(result.numbers(), hide_index=True)
    maths(
        "A chain $A \\to B \\to C$ or a fork $A \\leftarrow B \\to C$ is blocked when $B$ is "
        "observed. A collider $A \\to B \\leftarrow C$ is blocked *unless* $B$ or one of its "
        "descendants is observed. Two sets are d-separated when every path between them is blocked."
    )


def _elimination(chosen: Chosen) -> None:
    net = chosen.net
    with panel():
        slider = st.container()
        asked = st.container()
        evidence = _choose_evidence(chosen)
        free = [v for v in net if v not in evidence]
        usual = _pair(chosen)[0] if chosen.source in CLASSICS else chosen.busiest
        with asked:
            v = controls.menu("Find the posterior of", "ask", free or list(net), usual)
    with more():
        help_ = "The order changes the work, never the answer."
        first = controls.several(
            "Sum out first", "first", [u for u in free if u != v], [], help=help_
        )
    result = compute(eliminate_stepwise, net, v, evidence, first)
    with slider:
        count = len(result.steps)
        k = controls.slider("Step", "step", 1, count, 1) if count > 1 else 1
    step = result.steps[k - 1]
    around = [step.variable or v, *step.product.variables]
    layout = arrange(net, around, figures.THIRD)

    left, right = st.columns([3, 7])
    with left:
        show(figures.progress_chart(layout, result, k - 1), height=430)
    with right:
        show(step_chart(step), height=430)
    brute = Count(result.brute_force, "").short
    facts(steps=count, largest=result.largest, brute_force=brute, answer=result.posterior.values[0])
    move = (
        f"sum out {md(step.variable)}" if step.variable else "multiply what is left and normalise"
    )
    say(
        f"**Step {k} of {count}: {move}.** {md(step)}. The largest factor on the way has "
        f"**{result.largest:,}** cells; a table of all the unobserved variables has {brute}."
    )
    dropped = f"Never needed, as their tables sum to 1: {listed(result.dropped)}."
    footnote(chosen, list(layout.boxes), around, *[dropped] * bool(result.dropped))
    with details("Every step"):
        st.text("\n".join(f"{i + 1}. {step}" for i, step in enumerate(result.steps)))
    maths(
        r"$$\sum_b f(a, b)\, g(b, c)\, h(c) = h(c) \sum_b f(a, b)\, g(b, c)$$"
        "\n\nA sum moves inside every factor that does not mention its variable. The cost is set "
        "by the largest product, which depends on the order."
    )


def _choose_evidence(chosen: Chosen) -> dict[str, str]:
    options = {str(Is(v, s)): (v, s) for v, own in chosen.net.states.items() for s in own}
    usual = CLASSICS[chosen.source].evidence if chosen.source in CLASSICS else {}
    default = [id_ for id_ in map(str, map(Is, usual, usual.values())) if id_ in options]

    def one_state_each() -> None:
        ids = orjson.loads(link.get("evidence") or "[]")
        _put_evidence(dict(options[id_] for id_ in ids if id_ in options))

    ids = controls.several(
        "Evidence", "evidence", list(options), default, then=one_state_each, placeholder="None"
    )
    return dict(options[id_] for id_ in ids)


def _put_evidence(evidence: dict[str, str]) -> None:
    link.put("evidence", orjson.dumps([str(Is(*pair)) for pair in evidence.items()]).decode())


def _pair(chosen: Chosen) -> tuple[str, str]:
    """Two variables to open on: if there is a collider, two of its parents."""
    net = chosen.net
    if chosen.source in CLASSICS and all(v in net for v in CLASSICS[chosen.source].pair):
        return CLASSICS[chosen.source].pair
    colliders = (own for own in net.parents.values() if len(own) > 1)
    return next(((own[0], own[1]) for own in colliders), (net.order[0], net.order[-1]))
