"""The Ask, Rules, Independence and Continuous views, without a browser."""

from fractions import Fraction as F
from urllib.parse import urlencode

import pytest

from engine.probability.sheet import Sheet
from engine.probability.worked import worked_example
from tests.lab import charts, open_link, prose, results
from ui.calls import Upload
from ui.downloads import to_csv

PARTS = [
    {"view": "ask"},
    {"view": "independence"},
    *(
        {"view": "rules", "show": s, "on": "table"}
        for s in ("chain", "bayes", "classifier", "simpson")
    ),
]


def open_tables(settings, **session):
    return open_link(f"probability-tables?{urlencode(settings)}", **session)


def typed(states, *cells):
    return {"table": "typed", "table.typed": Sheet(states, cells).to_link()}


def click(lab, label):
    return next(b for b in lab.button if b.label.replace("\\", "") == label).click().run()


def test_titanic_opens_on_sex_and_survived(reference):
    upload = Upload((reference / "tables/titanic_train.csv").read_bytes(), "titanic.csv")
    lab = open_tables({"data": "upload", "data.label": "Survived"}, upload=upload)
    assert results(lab)[-1].joint.counts.tolist() == [[468, 109], [81, 233]]
    assert results(lab)[-1].text == "P(Survived | Sex)"
    assert list(results(click(lab, "P(Sex)"))[-1].values) == [F(577, 891), F(314, 891)]


@pytest.mark.parametrize("view", [{"view": "ask"}, {"view": "nets", "net": "data"}])
def test_a_threshold_set_on_another_page_splits_the_label(view):
    upload = Upload(b"kind,score\n" + b"a,1\na,5\nb,6\nb,9\nb,\n" * 3, "scores.csv")
    settings = {"data": "upload", "data.label": "score", "data.threshold": "5", **view}
    result = results(open_tables(settings, upload=upload))[-1]
    states = (result.joint if view["view"] == "ask" else result.net).states
    assert states["score"] == ("up to 5", "over 5", "missing")


def test_a_table_that_does_not_sum_to_one_can_be_normalised():
    lab = open_tables(typed({"A": ("x", "y")}, "0.7", "0.4"))
    assert "1 too much" in prose(lab)
    assert list(results(click(lab, "Normalise"))[-1].values) == [F(7, 11), F(4, 11)]


def test_menus_write_the_question():
    lab = open_tables({"table": "missing", "q": "P(X)"})
    lab.multiselect(key="menu Given").set_value(["Y=y2"]).run()
    assert lab.query_params["q"] in ("P(X | Y=y2)", ["P(X | Y=y2)"])
    assert list(results(lab)[-1].values) == [F(1, 6), F(1, 3), F(1, 2)]


def test_a_mistake_keeps_the_joint_in_sight_and_goes_with_its_table():
    lab = open_tables({"q": "P(Rian)"})
    assert "Did you mean Rain" in prose(lab)
    assert charts(lab)
    lab.selectbox(key="probability-tables:table").set_value("xor").run()
    assert not lab.warning


def test_a_saved_table_also_opens_as_an_upload():
    sheet = Sheet({"=1+1": ("NA", "01", "1")}, ("1/6", "1/3", "1/2"))
    lab = open_tables({"data": "upload"}, upload=Upload(to_csv(sheet.to_frame()), "table.csv"))
    assert Sheet.of(results(lab)[-1].joint).read() == sheet.read()
    assert results(lab)[-1].joint.states == sheet.states


def test_counted_data_never_gets_a_bare_yes():
    even = {"A": ("a", "b"), "B": ("x", "y")}
    counted = prose(open_tables({"view": "independence", **typed(even, *["50"] * 4)}))
    assert "p = 1" in counted
    assert "**independent**" not in counted
    assert "**independent**" in prose(
        open_tables({"view": "independence", **typed(even, *["1/4"] * 4)})
    )


def test_editing_a_copy_keeps_the_counts():
    lab = click(open_tables({"table": "berkeley"}), "Edit a copy")
    assert (results(lab)[-1].joint.counts == worked_example("berkeley").counts).all()


@pytest.mark.parametrize("part", PARTS, ids=lambda part: part.get("show", part["view"]))
@pytest.mark.parametrize(
    "source",
    [
        {"data": "penguins", "table.alpha": "0.5"},
        typed({"<b>": ("only",)}, "1"),
        typed(
            {"A": ("a", "b"), "B": ("x", "y"), "C": ("0", "1")},
            "0",
            "0",
            "0",
            "0",
            "?",
            "",
            "",
            "0.5",
        ),
    ],
    ids=["data", "one-cell", "zeros"],
)
def test_every_view_draws_or_explains(part, source):
    lab = open_tables({**part, **source})
    assert lab.warning or (charts(lab) and len(results(lab)[-1].numbers()))
    assert "nan" not in prose(lab).lower()


def test_a_long_table_is_edited_a_page_at_a_time():
    lab = open_tables({**typed({"A": tuple(map(str, range(30)))}, *["1"] * 30), "table.from": "24"})
    lab.text_input(key="cell 24").set_value("5")
    lab.text_input(key="cell 29").set_value("7").run()
    assert list(results(lab)[-1].joint.counts) == [*[1] * 24, 5, 1, 1, 1, 1, 7]


def test_the_shape_is_named_as_it_is_drawn():
    said = prose(open_tables({"table": "missing", "q": "P(X | Y)"}))
    assert "**2 × 3 matrix** over Y × X" in said


def test_a_p_value_at_the_limit_of_the_shuffles_is_a_bound():
    table = typed({"A": ("a", "b"), "B": ("c", "d")}, "40", "0", "0", "4")
    assert "p ≤ 0.0005" in prose(open_tables({"view": "independence", **table}))


def test_a_long_vector_fits_its_rows_and_hovering_gives_the_fraction():
    table = typed({"Day": tuple(map(str, range(1, 31)))}, *["1/30"] * 30)
    numbers = [t for t in charts(open_tables(table))[0].data if "hovertext" in t][-1]
    assert numbers["textfont"]["size"] < numbers["y"][-2] - numbers["y"][-3]
    assert numbers["text"][-2][-1] == "1/30 ≈ 0.03333"
    assert numbers["hovertext"][-2][-1] == "Day=30<br>1/30 ≈ 0.03333"
