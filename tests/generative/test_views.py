import pytest

from tests.lab import charts, open_link, prose, results
from ui.calls import Upload
from ui.views.generative_vs_discriminative import side_by_side, text

PAGE = "generative-vs-discriminative"


@pytest.mark.parametrize(
    "query",
    [
        *(f"show={part}" for part in side_by_side.PARTS),
        *(f"view=text&show={part}" for part in text.PARTS),
        "data=emails",
        "data=penguins&show=hide",
        "data=gaussians&data.dimensions=1",
        "view=learning-curves&show=dimension&splits=10&largest=20",
    ],
)
def test_each_part_draws_and_has_numbers(query):
    lab = open_link(f"{PAGE}?{query}")
    assert charts(lab)[0].plotly().data and not lab.warning
    assert len(results(lab)[-1].numbers()) and "nan" not in prose(lab).split()


def test_curves_sharpen_to_the_end_and_presets_differ():
    lab = open_link(f"{PAGE}?view=learning-curves&splits=40")
    assert [curves.splits for curves in results(lab)[-3:]] == [3, 20, 40]
    assert "logistic regression overtakes it" in prose(lab)
    lab.pills(key="preset").set_value("It doesn't").run()
    assert results(lab)[-1].splits == 40 and "no crossover" in prose(lab)


def test_an_uploaded_federalist_file_opens_on_its_attribution(reference):
    upload = Upload((reference / "text/federalist.csv").read_bytes(), "federalist.csv")
    lab = open_link(f"{PAGE}?view=text&data=upload&words=300", upload=upload)
    assert "DISPUTED: naive Bayes gives **12 of 12** to MADISON" in prose(lab)


def test_titanic_has_both_test_errors(reference):
    upload = Upload((reference / "tables/titanic_train.csv").read_bytes(), "titanic.csv")
    lab = open_link(f"{PAGE}?data=upload", upload=upload)
    ours, theirs = results(lab)[-1].sides
    assert (ours.name, theirs.name) == ("Naive Bayes", "Logistic regression")
    assert 0.15 < ours.error < 0.28 and 0.15 < theirs.error < 0.26
    assert f"test error of **{ours.error:.1%}** and logistic regression **" in prose(lab)
    assert "naive Bayes leaves them out" in prose(lab)


def test_data_without_text_gets_a_way_back():
    lab = open_link(f"{PAGE}?view=text&data=iris")
    assert "needs a column of text" in lab.warning[0].value
    next(button for button in lab.button if "emails" in button.label).click().run()
    assert charts(lab)


def test_a_class_named_by_a_number_is_called_a_class():
    rows = [
        f"good fine film number {i} of many,1\nbad dull film number {i} of many,0"
        for i in range(30)
    ]
    file = Upload("\n".join(["review,label", *rows]).encode(), "reviews.csv")
    lab = open_link(f"{PAGE}?view=text&show=message&data=upload&message=good", upload=file)
    assert "The probability of class 1 is" in prose(lab)
