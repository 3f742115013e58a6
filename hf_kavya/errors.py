"""The one exception that users are meant to see."""


class KavyaError(ValueError):
    """Input, a file or a model that cannot be used. The message is one line and names the cause."""
