"""The Classifiers page, as a visitor uses it."""

from urllib.parse import urlencode

import numpy as np
import pytest

from engine.classify.evaluation import Report
from tests.browser import settle, upload, visit
from tests.lab import charts, open_link, prose, results
from ui.calls import Upload
from ui.lessons.course import built_in

PARTS = {
    "train": [""],
    "by-hand": ["move", "log-odds"],
    "losses": ["margins", "flat", "softmax"],
    "inside": ["matrix", "row", "odds", "mistakes", "network"],
    "build": ["tune", "validate", "test", "shift", "deploy"],
}


def facts(lab):
    return lab.session_state["run"].facts


def press(lab, label):
    next(button for button in lab.button if button.label == label).click().run()


def change(lab, kind, key, value):
    next(w for w in getattr(lab, kind) if w.key.endswith(f":{key}")).set_value(value).run()
    assert not lab.exception


@pytest.mark.parametrize("data", ["eight-rows", "penguins"])
@pytest.mark.parametrize(("view", "part"), [(v, p) for v in PARTS for p in PARTS[v]])
def test_every_part_draws_a_valid_figure(view, part, data):
    lab = open_link(f"classifiers?view={view}&show={part}&data={data}")
    assert charts(lab)[0].plotly().data
    assert "nan" not in prose(lab).split()


def test_the_model_follows_the_number_of_classes():
    assert list(results(open_link("classifiers"))[-1].runs) == ["Logistic"]
    assert list(results(open_link("classifiers?data=iris"))[-1].runs) == ["Softmax"]


def test_the_first_run_converges_and_the_first_network_uses_every_unit():
    assert facts(open_link("classifiers"))["status"] == "converged"
    net = results(open_link("classifiers?view=inside&show=network"))[-1]
    assert net.error < 0.02 and not net.has_idle_units


@pytest.mark.parametrize("step", PARTS["build"])
def test_a_perceptron_goes_through_every_step(step):
    lab = open_link(f"classifiers?view=build&data=spam&model=perceptron&show={step}&unseal=1")
    assert charts(lab)[0].to_json()
    assert "threshold" not in lab.session_state["run"].controls


def test_the_eight_rows_give_a_quarter_and_three_quarters():
    run = results(open_link("classifiers?data=eight-rows&solver=auto"))[-1].runs["Logistic"]
    P = run.fitted.probabilities(np.array([[0.0], [1.0]]))
    assert P[:, 1] == pytest.approx([0.25, 0.75])


def test_a_pinned_run_stays_while_the_settings_move_on():
    lab = open_link("classifiers?data=circles&epochs=30")
    before = facts(lab)["train_loss"]
    change(lab, "toggle", "pin", True)
    change(lab, "slider", "degree", 2)
    assert facts(lab)["pinned_train_loss"] == before > 2 * facts(lab)["train_loss"]
    assert facts(open_link(f"classifiers?{urlencode(lab.query_params, doseq=True)}")) == facts(lab)


def test_a_diverging_run_is_still_drawn():
    lab = open_link("classifiers?data=iris&l2=10&step=30&epochs=500")
    assert facts(lab)["status"] == "diverged"
    assert charts(lab)[0].to_json()


def test_the_fitted_weights_are_one_click_away():
    lab = open_link("classifiers?view=by-hand&data=breast-cancer&scale=0.1")
    press(lab, "Use the fitted weights")
    assert facts(lab)["loss"] == pytest.approx(facts(lab)["best_loss"], abs=1e-6)


def test_rows_keep_their_numbers_when_others_have_no_label():
    table = Upload(b"x,y\n0.5,a\n1.5,\n2.5,b\n3.5,a\n4.5,b\n", "t.csv")
    link = "classifiers?view=inside&show=row&data=upload"
    assert "Row 3 is labelled “b”" in prose(open_link(f"{link}&row=3", upload=table))
    assert "Row 2 was left out" in prose(open_link(f"{link}&row=2", upload=table))


def test_the_test_rows_are_not_even_encoded_until_asked_for():
    for step in PARTS["build"]:
        lab = open_link(f"classifiers?view=build&data=spam&seed=4321&show={step}")
        assert "X" not in vars(results(lab)[1].test)
        assert facts(lab)["looks"] == 0


def test_each_look_is_asked_for_and_counted_once():
    def unsealed():
        return any(isinstance(result, Report) for result in results(lab))

    lab = open_link("classifiers?view=build&data=spam&show=test")
    press(lab, "Unseal the test rows")
    lab.run()
    assert unsealed() and facts(lab)["looks"] == 1
    for looks, (kind, key, value) in enumerate(
        [("slider", "threshold", 0.3), ("number_input", "seed", 1)], 1
    ):
        change(lab, kind, key, value)
        assert not unsealed() and facts(lab)["looks"] == looks
        press(lab, "Unseal the test rows")
        assert unsealed() and facts(lab)["looks"] == looks + 1


def test_a_second_file_without_a_needed_column_gets_a_message():
    new = {"build.new rows": Upload(b"x2,note\n1,a\n2,b\n", "new.csv")}
    assert (
        "x1" in open_link("classifiers?view=build&data=moons&show=deploy", **new).warning[0].value
    )


@pytest.mark.parametrize(
    ("lesson", "claim"),
    [
        ("scaling-the-weights", lambda f: f["loss"] > f["unscaled_loss"]),
        ("separated-classes", lambda f: round(f["first_weight"], 3) == 6.231),
        ("partly-separated", lambda f: f["status"] == "no minimum" and f["train_error"] > 0),
        ("xor", lambda f: f["validation_error"] < 0.1 < 0.4 < f["pinned_validation_error"]),
        ("network-from-zero", lambda f: f["train_loss"] < 0.2 < 0.69 < f["pinned_train_loss"]),
        ("network-not-convex", lambda f: abs(f["train_loss"] - f["pinned_train_loss"]) > 0.1),
        ("network-not-convex", lambda f: f["status"] == f["pinned_status"] == "converged"),
        ("overfitting", lambda f: f["validation_error"] > f["pinned_validation_error"] + 0.05),
        ("sealed-test", lambda f: f["value"] > f["on_train"]),
        ("distribution-shift", lambda f: f["worst"] > 3 * f["error"]),
    ],
)
def test_a_lessons_answer_is_true_of_its_link(lesson, claim):
    assert claim(facts(open_link(f"classifiers?{urlencode(built_in()[lesson].settings)}")))


def test_a_click_adds_a_point_and_a_second_removes_it(page, url):
    visit(page, f"{url}/classifiers?data=drawn&data.points=0,0,a;1,9,a;9,1,b;10,10,b")
    for wanted in (5, 4):
        before = page.url
        page.locator(".draglayer .xy .nsewdrag").click()
        page.wait_for_url(lambda now, before=before: now != before)
        settle(page)
        assert page.url.count("%3B") == wanted


def test_upload_train_deploy_and_download(page, url, reference):
    visit(page, f"{url}/classifiers?view=build&show=deploy")
    upload(page, reference / "tables/titanic_train.csv")
    page.get_by_role("button", name="Add new rows").click()
    new_rows = page.locator(".st-key-new-rows input[type=file]")
    new_rows.set_input_files(reference / "tables/titanic_test.csv")
    page.get_by_text("rows of titanic_test.csv").wait_for()
    page.keyboard.press("Escape")
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download predictions").click()
    header, *lines = download.value.path().read_text("utf-8-sig").splitlines()
    assert header.startswith("predicted Survived,P(0),P(1),PassengerId")
    assert len(lines) == 418


def test_a_control_that_leaves_the_closed_fold_keeps_its_value(page, url):
    visit(page, f"{url}/classifiers?view=build&data=moons&show=test&model=mlp&by=5")
    for step in ("1 Tune", "2 Validate", "3 Test"):
        page.get_by_role("radio", name=step).click()
        settle(page)
    assert "threshold" not in page.url
    assert "model=mlp" in page.url and "by=5" in page.url, page.url
