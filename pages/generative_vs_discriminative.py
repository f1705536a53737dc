"""Model how the data arose, or only where the classes part."""

from ui.shell import View, open_view

VIEWS: dict[str, View] = {}

if __name__ == "__main__":
    open_view("generative-vs-discriminative", VIEWS)
