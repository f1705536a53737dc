"""Solvers racing over a preset or typed function, and what its derivatives say of its shape."""

from dataclasses import replace

import numpy as np
import streamlit as st

from engine.arrays import Floats
from engine.figures.optimization.landscape import descent_chart, shape_chart
from engine.optimize import Solver, Surface
from engine.optimize.landscape import Survey, descend, survey
from engine.optimize.stationary import MOST
from engine.optimize.surface import PRESETS, Preset, to_tex
from ui import controls, link, solver_controls
from ui.cache import compute
from ui.layout import choose_part, details, facts, maths, more, panel, say, show, warn

SOLVERS = solver_controls.RULES | {"plain": "GD", "noisy": "Noisy GD", "newton": "Newton"}
SURFACES = PRESETS | {"typed": Preset("Your own", "x^4/4 - x^2 + x/2 + y^2", (2.0, 1.5), 3.0)}
FAR = 1e6

MATHS = r"""
With $g = \nabla f(w)$ and step $\alpha$, each rule works on one coordinate at a time.

| Solver | Update |
|---|---|
| GD | $w \gets w - \alpha g$ |
| Noisy GD | the same, with Gaussian noise added to $g$ |
| Momentum | $m \gets \beta m + g,\quad w \gets w - \alpha m$ |
| Nesterov | $m \gets \beta m + g,\quad w \gets w - \alpha (g + \beta m)$ |
| AdaGrad | $v \gets v + g^2,\quad w \gets w - \alpha g / \sqrt v$ |
| RMSProp | $v \gets 0.9 v + 0.1 g^2,\quad w \gets w - \alpha g / \sqrt v$ |
| Adam | $w \gets w - \alpha \hat m / \sqrt{\hat v}$, from moving averages of $g$ and $g^2$ |

Newton moves along $-H^{-1} g$, with negative curvatures flipped, and halves the move until $f$
falls. If no curvature exceeds $L$, a step of $1/L$ is safe. On a quadratic the limit is $2/L$.

A function is convex if no chord passes below its graph. That does not promise that a minimum
exists ($e^x$ has none), or that it is unique ($(x+y)^2$ has a line of them).
"""


def draw() -> None:
    shown = choose_part({"contour": "Map", "3d": "3-D", "shape": "Convex?"})
    with panel():
        names = {id_: preset.name for id_, preset in SURFACES.items()}
        usual = "valley" if link.get("f") is None else "typed"
        preset = SURFACES[controls.menu("Surface", "surface", names, usual, then=_reset)]
        hint = "Use x, or x and y. For example: x^2 + 2y^2, e^x - 2x, x ln x, |x| + sin(3y)."
        text = controls.text("Or type your own f", "f", preset.formula, help=hint, then=_typed)
    solvers, multiple = ({}, 1.0) if shown == "shape" else _solvers()
    with more():
        x = controls.number("Start x", "x", -FAR, FAR, preset.start[0], 0.1, format="%g")
        y = controls.number("Start y", "y", -FAR, FAR, preset.start[1], 0.1, format="%g")
        reach = controls.number("Window half-width", "reach", 1e-3, FAR, preset.reach, 1.0)
        centre = tuple(controls.number(f"Centre {v}", f"c{v}", -FAR, FAR, 0.0, 1.0) for v in "xy")

    land = compute(survey, compute(Surface, text), centre, reach)
    point = np.array([x, y][: land.surface.size])
    facts(stationary=len(land.stationary), minima=sum(p.kind == "minimum" for p in land.stationary))
    if shown == "shape":
        show(shape_chart(land, point), on_click=_move_start)
        say(f"{_verdict(land)} {_census(land)}")
        _derivatives(land, point)
    elif not land.surface.defined_at(point):
        show(shape_chart(land, point), on_click=_move_start)
        warn("The function has no finite value or slope at the start. Click to move the start.")
    else:
        race = compute(descend, land, solvers, (x, y), multiple)
        solid = shown == "3d" and land.surface.size == 2
        show(descent_chart(race, solid), on_click=None if solid else _move_start)
        first = next(iter(race.runs.values()))
        facts(status=first.status.label, step=first.solver.step, final=first.losses[-1])
        facts(**dict(zip(("end_x", "end_y"), first.thetas[-1], strict=False)))
        say(solver_controls.endings(race.runs))
        with details("Gradient, Hessian and stationary points"):
            _derivatives(land, point)
    maths(MATHS)


def _solvers() -> tuple[dict[str, Solver], float]:
    with panel():
        usual = ["plain", "momentum", "adam"]
        chosen = controls.several("Solvers", "solvers", SOLVERS, usual, max_selections=4)
        rungs = [0.01, 0.03, 0.1, 0.3, 0.5, 1.0, 1.5, 1.8, 1.9, 2.0, 2.1, 3.0, 10.0]
        hint = "For GD the safe step is 1/L, where L is the largest curvature on its way down."
        multiple = controls.ladder(
            "Step, as a multiple of a safe one", "multiple", rungs, 1.0, help=hint
        )
    with more():
        updates = controls.ladder("Updates", "updates", [1, 3, 10, 30, 100, 200, 500, 2000], 100)
        step = controls.number(
            "Exact step (0: automatic)", "step", 0.0, FAR, 0.0, 0.01, format="%g"
        )
        base = Solver(step or None, updates, decay=solver_controls.decay())
        if {"momentum", "nesterov", "adam"} & {*chosen}:
            base = replace(base, beta=controls.slider("Momentum β", "beta", 0.0, 0.99, 0.8, 0.01))
        solvers = {
            SOLVERS[id_]: replace(base, rule=id_.replace("noisy", "plain")) for id_ in chosen
        }
        if "noisy" in chosen:
            noise = controls.ladder(
                "Gradient noise", "noise", [0.1, 0.3, 1.0, 3.0, 10.0, 30.0], 1.0
            )
            solvers[SOLVERS["noisy"]] = replace(base, noise=noise, seed=controls.seed())
    if "newton" in chosen:
        solvers[SOLVERS["newton"]] = Solver.newton(min(updates, 200))
    return solvers, multiple


def _reset() -> None:
    for key in ("f", "x", "y", "reach", "cx", "cy"):
        link.put(key, None)


def _typed() -> None:
    link.put("surface", "typed")


def _move_start(x: float, y: float) -> None:
    link.put("x", f"{x:.4g}")
    link.put("y", f"{y:.4g}")


def _verdict(land: Survey) -> str:
    shape = land.convexity
    if shape.verdict == "neither" and shape.below and shape.above:
        chord, graph = shape.below.middle
        facts(chord=chord, graph=graph)
        return (
            f"**Neither convex nor concave, proved.** One chord passes below the graph ({chord:.4g}"
            f" against {graph:.4g} at its middle) and another passes above."
        )
    name = {"linear": "both convex and concave", "neither": "neither convex nor concave"}.get(
        shape.verdict, shape.verdict
    )
    if shape.proved:
        return f"**It is {name}, proved** by the signs of its constant Hessian's eigenvalues."
    return f"**It looks {name}, from sampling only:** no chord tried in this window says otherwise."


def _census(land: Survey) -> str:
    kinds = [point.kind for point in land.stationary]
    plurals = {"minimum": "minima", "maximum": "maxima"}
    counts = [
        f"{kinds.count(kind)} {plurals.get(kind, kind + 's') if kinds.count(kind) > 1 else kind}"
        for kind in dict.fromkeys(kinds)
    ]
    ending = f", and stopped at {MOST}" if len(kinds) == MOST else ""
    if ending and all(point.curvatures is None for point in land.stationary):
        ending += ": there may be a whole line of them"
    return f"The search found {', '.join(counts) or 'no isolated stationary point'}{ending}."


def _equations(*equations: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="large"):
        for equation in equations:
            st.latex(equation, width="content")


def _derivatives(land: Survey, point: Floats) -> None:
    surface = land.surface
    f, gradient, hessian = surface.tex
    g, H = ("f'", "f''") if surface.size == 1 else (r"\nabla f", "H")
    _equations(f"f = {f}", f"{g} = {gradient}", f"{H} = {hessian}")
    at = ", ".join(f"{v:g}" for v in point)
    numbers = (
        surface.values(point[None, None]),
        surface.gradient(point)[:, None],
        surface.hessian(point),
    )
    if all(np.isfinite(table).all() for table in numbers):
        value, slope, curvature = map(to_tex, numbers)
        _equations(rf"f({at}) = {value}", f"{g}({at}) = {slope}", f"{H}({at}) = {curvature}")
    else:
        st.markdown(f"At ({at}) the function or a derivative has no finite value.")
    rows = ["| Stationary point | f | Kind | Hessian's eigenvalues |", "|---|---|---|---|"]
    for p in land.stationary:
        where = (
            "" if p.exact else r"\approx "
        ) + f"({to_tex([p.exact or p.at]).replace('&', ',')})"
        test = "no verdict here, so judged by sampling"
        if p.curvatures is not None:
            test = ", ".join(f"{c:.4g}" for c in p.curvatures)
        rows.append(f"| ${where}$ | {p.value + 0:.5g} | {p.kind} | {test} |")
    if land.stationary:
        st.markdown("\n".join(rows))
