"""See why descent works, and why it fails."""

from ui.shell import View, open_view
from ui.views.optimization import landscape, race

VIEWS = {
    "race": View("GD against SGD", "Which gets there first: GD or SGD?", race.draw),
    "landscape": View("Landscape", "How does the shape of f decide the way down?", landscape.draw),
}

if __name__ == "__main__":
    open_view("optimization", VIEWS)
