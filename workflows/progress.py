"""How long work tells a front end how far it has got."""


class Progress:
    """Silent. A front end overrides each method."""

    most_minutes: int | None = None
    """A front end's own limit: work that would take longer is refused before it starts."""

    def expect(self, steps: int) -> None:
        """That many more steps are to come."""

    def begin(self, step: str) -> None:
        """The last step, if any, is done, and this one starts."""

    def warn(self, message: str) -> None:
        """Something to know before the work is done, such as how long it may take."""
