"""The one exception that the lab raises on purpose."""


class LabError(ValueError):
    """Something is wrong with the input. The message is plain text that a student can act on."""
