"""The maths of training, one example at a time. Start reading here.

A model is a score (`scores`) plus a loss (`losses`), and a rule (`rules`) turns gradients into
steps. Each formula is plain Python with its derivative under it, and compiles as it stands.
"""
