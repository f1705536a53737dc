"""Discriminative and generative classifiers, and how they are judged."""
