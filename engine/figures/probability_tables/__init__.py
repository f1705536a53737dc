"""Figures for the Optimization page."""
