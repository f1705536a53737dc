"""Model how the data arose, or only where the classes part."""

from ui.shell import View, open_view
from ui.views.generative_vs_discriminative import learning_curves, side_by_side, text

VIEWS = {
    "side-by-side": View(
        "Side by side", "Model each class, or only the boundary between them?", side_by_side.draw
    ),
    "learning-curves": View(
        "Learning curves", "Which learns sooner, and which ends up better?", learning_curves.draw
    ),
    "text": View("Text", "What does each word say about the label?", text.draw),
}

if __name__ == "__main__":
    open_view("generative-vs-discriminative", VIEWS)
