"""Choose the parameters that make the data most probable."""

from ui.shell import View, open_view

VIEWS: dict[str, View] = {}

if __name__ == "__main__":
    open_view("maximum-likelihood", VIEWS)
