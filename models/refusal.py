"""The one error that users are meant to see."""


class Refusal(ValueError):
    """Input that rifflelab will not guess at. The message says where, what, and how to mend it."""
