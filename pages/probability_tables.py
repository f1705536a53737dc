"""A probability calculator that shows its working."""

from ui.shell import View, open_view

VIEWS: dict[str, View] = {}

if __name__ == "__main__":
    open_view("probability-tables", VIEWS)
