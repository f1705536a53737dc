"""A probability calculator that shows its working."""

from ui.shell import View, open_view
from ui.views.probability_tables import ask, continuous, independence, rules

VIEWS = {
    "ask": View("Ask", "What does the table say? Ask it.", ask.draw),
    "rules": View("Rules", "What follows from a joint table?", rules.draw),
    "independence": View(
        "Independence", "Does one tell you anything about the other?", independence.draw
    ),
    "continuous": View(
        "Continuous", "What changes when a variable is continuous?", continuous.draw
    ),
}

if __name__ == "__main__":
    open_view("probability-tables", VIEWS)
