from dataclasses import dataclass
from datetime import datetime

from django.core.exceptions import ValidationError

from blogrec.accounts.models import USERNAME_LENGTH
from blogrec.blog.actions import clean_tags
from blogrec.blog.models import BODY_LENGTH, KEY_LENGTH, LABEL_LENGTH, TITLE_LENGTH


@dataclass
class PostRecord:
    """A post as a file describes it. Raises ValueError for what the site could not store."""

    key: str
    title: str
    body: str = ""
    author: str = ""
    date: datetime | None = None
    category: str = ""
    tags: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not self.key:
            raise ValueError("the id is empty.")
        self.title = " ".join(self.title.split()) or self.key
        self.body = self.body.replace("\r\n", "\n")
        try:
            self.tags = tuple(clean_tags(self.tags))
        except ValidationError as error:
            raise ValueError(error.messages[0]) from None
        for name, text, limit in (
            ("id", self.key, KEY_LENGTH),
            ("title", self.title, TITLE_LENGTH),
            ("text", self.body, BODY_LENGTH),
            ("author", self.author, USERNAME_LENGTH),
            ("category", self.category, LABEL_LENGTH),
        ):
            if len(text) > limit:
                raise ValueError(f"the {name} has {len(text):,} characters; {limit:,} is the most.")
