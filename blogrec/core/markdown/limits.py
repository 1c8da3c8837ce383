"""How much HTML a text may become."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

MAX_GROWTH = 12


class TooLarge(ValidationError):
    """Raised about the `body` field, which holds the Markdown of posts and comments."""

    CODE = "too_large"

    def __init__(self, limit: int) -> None:
        cause = _(
            "This text would become more than %s characters of HTML. Use fewer repeats of long "
            "links, smaller tables or fewer formulas, or split it."
        )
        super().__init__({"body": ValidationError(cause % f"{limit:,}", self.CODE)})


class Budget:
    """Whatever can outgrow its source is counted here before it is built."""

    def __init__(self, source: str, allowance: int) -> None:
        self.limit = allowance + MAX_GROWTH * len(source)
        self.spent = 0

    def spend(self, characters: int) -> None:
        self.spent += characters
        self.check(self.spent)

    def check(self, characters: int) -> None:
        if characters > self.limit:
            raise TooLarge(self.limit)
