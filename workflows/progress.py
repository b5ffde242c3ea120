"""How long work tells a front end how far it has got."""


class Progress:
    """Silent. A front end overrides both methods."""

    def expect(self, steps: int) -> None:
        """That many more steps are to come."""

    def begin(self, step: str) -> None:
        """The last step, if any, is done, and this one starts."""
