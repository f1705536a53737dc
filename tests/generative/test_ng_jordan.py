import pytest

from benchmarks.ng_jordan import CONTINUOUS, FEWEST, reproduce


@pytest.mark.parametrize("panel", CONTINUOUS)
def test_the_papers_logistic_curves(reference, panel):
    repeats = 100 if panel.startswith("optdigits") else 300
    curve = reproduce(reference / "ng_jordan", panel, repeats, only="logistic", every=4)
    curve = curve[curve["size"] >= FEWEST]
    assert len(curve) >= 4
    assert (curve["error"] - curve["paper"]).abs().max() < 0.02
