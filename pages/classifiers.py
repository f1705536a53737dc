"""From a line moved by hand to a tested model."""

from ui.shell import View, open_view

VIEWS: dict[str, View] = {}

if __name__ == "__main__":
    open_view("classifiers", VIEWS)
