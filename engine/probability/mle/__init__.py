"""Experiments on maximum likelihood: finding the peak, why logs, and how good the estimate is."""
