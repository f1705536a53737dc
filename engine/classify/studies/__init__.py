"""Experiments on a labelled data set. Each answers the question that one view asks."""
