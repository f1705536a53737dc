"""The working loop: split, tune, validate, go round again; then test once, and deploy."""

import pandas as pd
import streamlit as st

from engine.classify.evaluation import Report, Split, assess, split_rows
from engine.classify.recipe import Fitted
from engine.classify.shift import shift_balance, shift_input, shiftable
from engine.classify.tuning import GRIDS, MEASURES, Tuning, chosen, judged_by, tune
from engine.data import Dataset
from engine.data.names import counted
from engine.figures.classifiers.build import SETTINGS, report_chart, shift_chart, tuning_chart
from ui import controls, escape
from ui.cache import compute
from ui.data_picker import choose_data
from ui.layout import choose_part, details, facts, maths, more, panel, say, show
from ui.views.classifiers import deploy, seal
from ui.views.classifiers.choices import choose_model, choose_recipe

STEPS = {
    "tune": "1 Tune",
    "validate": "2 Validate",
    "test": "3 Test",
    "shift": "4 Shift",
    "deploy": "5 Deploy",
}
TUNABLE = {"l2": "L2 penalty", "degree": "Polynomial degree", "units": "Units", "none": "Nothing"}
METHODS = {"holdout": "Holdout", "5": "5-fold", "10": "10-fold"}
SHIFTS = {"drift": "An input drifts", "covariate": "Covariate shift", "balance": "Class balance"}
THRESHOLD = "The threshold: rows with a higher probability than this are given that class."
SHARES = [0.1, 0.2, 0.3, 0.4]


def draw() -> None:
    step, data = choose_part(STEPS), choose_data("breast-cancer")
    with panel() if step in ("tune", "validate") else more():
        model = choose_model(data)
        left_out = controls.several(
            "Features to leave out", "without", data.features, [], placeholder="None"
        )
    with panel() if step == "tune" else more():
        offered = {id_: name for id_, name in TUNABLE.items() if model == "mlp" or id_ != "units"}
        setting = controls.menu("Tune", "tune", offered)
        method = controls.menu("By", "by", METHODS)
    recipe = choose_recipe(model, more(), more(), l2=0.001, tuned=setting)
    threshold = 0.5
    if len(data.classes) == 2 and recipe.probabilistic:
        with more() if step == "tune" else panel():
            label = f"Predict “{escape.markdown(data.classes[1])}” above"
            threshold = controls.slider(label, "threshold", 0.0, 1.0, 0.5, 0.01, help=THRESHOLD)
    with more():
        validation = controls.ladder("Share for validation", "validation", SHARES, 0.2)
        test = controls.ladder("Share for testing", "test", SHARES, 0.2)
        seed = controls.seed()

    features = [name for name in data.features if name not in left_out] if left_out else None
    split = compute(split_rows, data, validation, test, seed, features)
    k = None if method == "holdout" else int(method)
    tuning = compute(tune, split, recipe, None if setting == "none" else setting, k, seed)
    fitted, looks = compute(chosen, tuning), seal.record("looks", data)
    this_model = seal.fingerprint(fitted)
    rounds = seal.record("rounds", data)
    rounds[this_model] = _round(tuning, left_out)
    unsealed = seal.is_open(f"{this_model} {threshold}")
    if unsealed and step in ("test", "shift"):
        looks[f"{this_model} {threshold}"] = True

    facts(looks=len(looks), rounds=len(rounds))
    if step == "tune":
        _tune(split, tuning)
    elif step == "shift":
        _shift(data, fitted, split, threshold, unsealed)
    elif step == "deploy":
        deploy.draw(fitted, split, threshold)
    elif step == "validate":
        _validate(compute(assess, fitted, split, threshold))
    elif unsealed:
        _test(compute(assess, fitted, split, threshold, test=True), len(looks))
    else:
        _sealed(split, tuning)
    st.caption(
        f"This visit has tried {counted(len(rounds), 'model')} on these data, and taken "
        f"{counted(len(looks), 'look')} at the test score."
    )
    if len(rounds) > 1:
        details("The models tried").dataframe(pd.DataFrame(list(rounds.values())), hide_index=True)
    maths(MATHS)


def _round(tuning: Tuning, left_out: list[str]) -> dict[str, object]:
    return {
        "model": tuning.fitted.recipe.name,
        "L2": tuning.fitted.recipe.l2,
        "left out": ", ".join(left_out),
        "scored by": f"{tuning.k} folds" if tuning.k else "holdout",
        "error": f"{tuning.held_out[1, tuning.best]:.1%}",
    }


def _tune(split: Split, tuning: Tuning) -> None:
    show(tuning_chart(split, tuning))
    value, error = tuning.values[tuning.best], tuning.held_out[1, tuning.best]
    by = judged_by(tuning.fitted.recipe)
    on_train = tuning.values[int(tuning.train[by].argmin())]
    facts(value=value, error=error, train_error=tuning.train[1, tuning.best], on_train=on_train)
    rows = f"{tuning.k} folds of the training rows" if tuning.k else "the validation rows"
    if tuning.setting:
        say(
            f"On {rows}, the {SETTINGS[tuning.setting]} with the lowest {MEASURES[by]} is "
            f"**{value:g}**, which gets **{error:.1%}** wrong. The training {MEASURES[by]} would "
            f"pick {on_train:g}."
        )
    else:
        say(f"On {rows}, the error is **{error:.1%}**.")
    if tuning.setting and len(tuning.values) < len(GRIDS[tuning.setting]):
        st.caption("Higher degrees would make too many terms. Leave features out to try them.")


def _scores(report: Report) -> str:
    (low, high), majority = report.interval, escape.markdown(report.classes[report.majority])
    facts(error=report.error, baseline=report.baseline, auc=report.auc, low=low, high=high)
    return (
        f"error is **{report.error:.1%}** (95% interval {low:.1%} to {high:.1%}). Always "
        f"answering “{majority}” would give **{report.baseline:.1%}**."
    )


def _validate(report: Report) -> None:
    show(report_chart(report))
    trade = ""
    if len(report.classes) == 2:
        (_, alarms), (misses, _) = report.confusion
        facts(false_positives=alarms, false_negatives=misses)
        trade = f" False positives: {alarms:,.7g}. False negatives: {misses:,.7g}."
    caveat = " A perceptron gives no probabilities to calibrate." * (not report.probabilistic)
    say(f"The validation {_scores(report)}{trade}{caveat}")


def _sealed(split: Split, tuning: Tuning) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        seal.offer()
        st.markdown(
            f"The {split.held_out(test=True).size:,} test rows are sealed. Finish choosing "
            "first: once a score has guided a choice, it flatters the model."
        )
    show(tuning_chart(split, tuning), height=340)


def _test(report: Report, looks: int) -> None:
    show(report_chart(report))
    verdict = "This is your first look, so this score has guided none of your choices."
    if looks > 1:
        verdict = f"You have now taken {looks} looks: the best of them is too hopeful."
    say(f"The test {_scores(report)} {verdict}")


def _shift(data: Dataset, fitted: Fitted, split: Split, threshold: float, test: bool) -> None:
    columns, rows = fitted.train.columns, "test" if test else "validation"
    with panel():
        can_drift = "number" in fitted.train.roles.values()
        offered = {id_: name for id_, name in SHIFTS.items() if can_drift or id_ != "drift"}
        kind = controls.menu("What shifts", "shift", offered)
        if kind == "balance":
            c = data.classes.index(controls.menu("Class", "class", data.classes, data.classes[1]))
        else:
            name = controls.menu("Input", "input", shiftable(fitted, kind == "drift"))
        if not test:
            seal.offer()
    if kind == "balance":
        shift = compute(shift_balance, fitted, split, c, threshold, test)
    else:
        j = columns.index(name)
        shift = compute(shift_input, fitted, split, j, kind == "drift", threshold, test)
    show(shift_chart(shift, rows))

    error, best, worst = shift.errors[shift.start], shift.errors.min(), shift.errors.max()
    facts(error=error, best=best, worst=worst, subject=shift.subject)
    subject = escape.markdown(shift.subject)
    cause = {
        "covariate": f"rows with low or high “{subject}” become commoner",
        "drift": f"“{subject}” reads too low or too high",
        "balance": f"the share of “{subject}” changes",
    }[kind]
    say(
        f"The model never changes, yet as {cause} its {rows} error moves from **{error:.1%}** to "
        f"anywhere between **{best:.1%}** and **{worst:.1%}**."
        + " Validation rows stand in while the test rows are sealed."
        * (not test)
    )


MATHS = r"""
- **Splits** keep the class shares. Gaps, categories, scaling and polynomial terms are learnt from
  the training rows alone, and again inside each fold.
- **Tuning** keeps the value with the lowest held-out loss, which is steadier than the error. A
  perceptron's loss falls whenever its weights shrink, so it is tuned by its error. Folds come from
  the training rows. After a holdout, the validation score is a little hopeful.
- **ROC** plots $TP / (TP + FN)$ against $FP / (FP + TN)$ over all thresholds. With more than two
  classes, each is set against the rest.
- **Calibration** sorts rows into ten bins by probability. A calibrated model lies on the diagonal.
- **A covariate shift** reweights rows by one input: $P(x)$ changes and $P(y \mid x)$ does not.
  **Drift** adds to an input, which changes $P(y \mid x)$. **Class balance** changes only $P(y)$.
"""
