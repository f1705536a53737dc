"""The headless half of Likelihood Lab: data, formulas, solvers, models and figures."""
