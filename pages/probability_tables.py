"""A probability calculator that shows its working."""

from ui.shell import View, open_view
from ui.views.probability_tables import ask, continuous, independence, nets, parameters, rules

VIEWS = {
    "ask": View("Ask", "What does the table say, and why?", ask.draw),
    "rules": View("Rules", "What follows from a joint table?", rules.draw),
    "independence": View(
        "Independence", "Does one tell you anything about the other?", independence.draw
    ),
    "continuous": View(
        "Continuous", "What changes when a variable is continuous?", continuous.draw
    ),
    "parameters": View("Parameters", "How many numbers does a joint need?", parameters.draw),
    "nets": View("Bayes nets", "What does a Bayes net tell you?", nets.draw),
}

if __name__ == "__main__":
    open_view("probability-tables", VIEWS)
