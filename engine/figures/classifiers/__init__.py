"""Figures of the Classifiers page."""
