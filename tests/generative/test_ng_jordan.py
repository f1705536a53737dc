import pytest

from benchmarks.ng_jordan import CONTINUOUS, FEWEST, reproduce


@pytest.mark.parametrize("panel", CONTINUOUS)
def test_the_papers_logistic_curves(reference, panel):
    repeats = 100 if panel.startswith("optdigits") else 300
    curve = reproduce(reference / "ng_jordan", panel, repeats, only="logistic", every=4)
    curve = curve[curve["size"] >= FEWEST]
    assert len(curve) >= 4
    assert (curve["error"] - curve["paper"]).abs().max() < 0.02


def test_the_closest_panel_at_every_size_and_all_the_splits(reference):
    curve = reproduce(reference / "ng_jordan", "ionosphere", only="logistic").set_index("size")
    gaps = (curve["error"] - curve["paper"]).loc[FEWEST:].abs()
    assert gaps.idxmax() == 37 and gaps.max() < 0.02
