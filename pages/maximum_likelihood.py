"""Choose the parameters that make the data most probable."""

from ui.shell import View, open_view
from ui.views.maximum_likelihood import fit, how_good, why_logs

VIEWS = {
    "fit": View("Fit", "Which parameters make this data most likely?", fit.draw),
    "why-logs": View("Why logs", "Why add logs instead of multiplying?", why_logs.draw),
    "how-good": View("How good is it", "How far can the estimate be trusted?", how_good.draw),
}

if __name__ == "__main__":
    open_view("maximum-likelihood", VIEWS)
