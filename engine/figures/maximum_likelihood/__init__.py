"""Charts for the Maximum Likelihood page."""
