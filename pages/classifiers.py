"""From a line moved by hand to a tested model."""

from ui.shell import View, open_view
from ui.views.classifiers import build, by_hand, inside, losses, train

VIEWS = {
    "train": View("Train", "How does a classifier find its boundary?", train.draw),
    "by-hand": View("By hand", "What do the weights do?", by_hand.draw),
    "losses": View("Losses", "Which loss should it minimise?", losses.draw),
    "inside": View("Inside", "What has the model learnt?", inside.draw),
    "build": View("Build", "How well will it do on new rows?", build.draw),
}

if __name__ == "__main__":
    open_view("classifiers", VIEWS)
