"""See why descent works, and why it fails."""

from ui.shell import View, open_view
from ui.views.optimization import check, landscape, one_update, race, step_size, why_sgd

VIEWS = {
    "race": View("GD against SGD", "Which gets there first: GD or SGD?", race.draw),
    "landscape": View("Landscape", "How does the shape of f decide the way down?", landscape.draw),
    "step-size": View("Step size", "How large should a step be?", step_size.draw),
    "one-update": View("One update", "What happens in one update?", one_update.draw),
    "why-sgd": View("Why SGD works", "Why is one row's gradient good enough?", why_sgd.draw),
    "check": View("Check your work", "Where does your answer first go wrong?", check.draw),
}

if __name__ == "__main__":
    open_view("optimization", VIEWS)
