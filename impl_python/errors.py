"""How the engines refuse input."""


class InvalidInput(ValueError):
    """A seed, config or command that the rules refuse. `code` and `detail` are as in RULES.md."""

    def __init__(self, code: str, message: str, detail: object = None) -> None:
        super().__init__(message)
        self.code = code
        self.detail = detail
