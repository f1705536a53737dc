"""Figures for the Generative vs Discriminative page."""
