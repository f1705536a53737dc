"""What the lab is, the course map, and practice."""

from ui import link, run
from ui.views import home

if __name__ == "__main__":
    run.begin("")
    link.follow(list(home.SECTIONS))
    home.draw()
