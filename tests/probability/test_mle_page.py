"""The Maximum Likelihood page, as a visitor meets it."""

import pytest

from engine.probability.distributions import FAMILIES
from tests.lab import charts, open_link, prose, results
from ui.calls import Upload


def view(query, **session):
    return open_link(f"maximum-likelihood?{query}", **session)


def test_it_opens_on_the_exponential_example_and_reveals_the_working():
    lab = view("")
    assert "**0.2231**" in prose(lab)
    assert "0.2406" not in prose(lab)
    lab.slider[0].set_value(1.5).run()
    assert "**0.2371**" in prose(lab)
    next(t for t in lab.toggle if "Reveal" in t.label).set_value(True).run()
    assert "**0.2406**" in prose(lab)
    assert r"\frac{2}{1.5} = 1.3333" in prose(lab)


@pytest.mark.parametrize(
    ("rate", "likelihood"), [(0.5, "0.02052"), (1, "0.006738"), (1.5, "0.001244")]
)
def test_the_second_exponential_example(rate, likelihood):
    said = prose(view(f"sample.values=2,3&sample.guess.rate={rate}&reveal=1"))
    assert f"**{likelihood}**" in said
    assert "**0.02165**, at **λ = 0.4**" in said


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(
    "query",
    [
        "view=fit&reveal=1&sample.source=typed&surface=likelihood",
        "view=fit&sample.source=sampled&areas=1&surface=log",
        "view=fit&sample.source=file",
        "view=why-logs",
        "view=how-good&n=30",
    ],
)
def test_every_family_draws(family, query):
    lab = view(f"{query}&sample.family={family}")
    assert charts(lab)
    assert not lab.warning
    assert "nan" not in prose(lab)
    assert len(results(lab)[-1].numbers())


@pytest.mark.parametrize(
    ("query", "why"),
    [
        ("sample.values=1,-2", "outside the support"),
        ("sample.family=gaussian&sample.values=3,3", "no finite MLE"),
        ("sample.source=file&sample.column=species", "outside the support"),
        ("view=how-good&sample.family=bernoulli&sample.true.p=1", "every sample is the same"),
        ("view=how-good&show=prior&heads=0", "no tosses"),
    ],
)
def test_a_message_says_why_there_is_no_picture(query, why):
    assert why in prose(view(query))


def test_a_guess_that_rules_out_a_value():
    assert "likelihood **0**" in prose(view("sample.family=uniform&sample.guess.high=5.5"))


def test_a_table_of_counts_is_weighted(reference):
    upload = Upload((reference / "tables/UCBAdmissions.csv").read_bytes(), "admissions.csv")
    lab = view("data=upload&sample.source=file&sample.family=categorical", upload=upload)
    assert results(lab)[-1].sample.counts.tolist() == [2771, 1755]


def test_a_beta_prior_gives_add_one_smoothing():
    assert "= **0.800**. That is **add-one smoothing**" in prose(view("view=how-good&show=prior"))


@pytest.mark.parametrize("name", ["fit", "why-logs", "how-good"])
def test_an_uploaded_table_opens_on_one_of_its_columns(reference, name):
    upload = Upload((reference / "tables/titanic_train.csv").read_bytes(), "titanic.csv")
    lab = view(f"view={name}&data=upload", upload=upload)
    assert next(menu for menu in lab.selectbox if menu.label == "Column").value == "Age"
    assert charts(lab)
    next(menu for menu in lab.selectbox if menu.label == "Data").set_value("iris").run()
    assert "Column" in [menu.label for menu in lab.selectbox]


def test_an_upload_leaves_a_link_to_typed_values_alone():
    assert "**0.2231**" in prose(view("view=fit", upload=Upload(b"a,b\n1,2\n3,4\n", "t.csv")))
