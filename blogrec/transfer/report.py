"""What an import did, or would do."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from django.db import models
from django.utils.translation import gettext_lazy as _

_EXAMPLES = 20


class Total(models.TextChoices):
    ADDED = "added", _("Added")
    UPDATED = "updated", _("Updated")
    UNCHANGED = "unchanged", _("Unchanged")
    PAGES = "pages", _("Pages")
    DRAFTS = "drafts", _("Drafts")
    SCHEDULED = "scheduled", _("Scheduled")
    PRIVATE = "private", _("Private")
    USERS = "users", _("Users")
    COMMENTS = "comments", _("Comments")
    IMAGES = "images", _("Images")
    REDIRECTS = "redirects", _("Redirects")


class Remark(models.TextChoices):
    SHORTCODE = "unknown_shortcodes", _("Unknown shortcodes, kept readable")
    MISSING_IMAGE = "missing_images", _("Images not found")
    REFUSED_IMAGE = "refused_images", _("Images that could not be stored")
    REMOTE_IMAGE = "remote_images", _("Images left on other sites")
    ATTACHMENT = "attachments", _("Linked files that are not images, so not copied")
    MISSING_LINK = "missing_links", _("Links to posts that were not found")
    RENAMED = "renamed", _("URL names that were taken, and got a number")
    SKIPPED = "skipped", _("Not imported")


@dataclass(frozen=True)
class Listing:
    kind: Remark
    examples: list[tuple[str, int]]
    more: int


@dataclass
class Report:
    dry_run: bool = False
    totals: Counter[str] = field(default_factory=Counter)
    remarks: defaultdict[Remark, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def remark(self, kind: Remark, subject: str) -> None:
        self.remarks[kind]["".join(filter(str.isprintable, subject[:200]))] += 1

    def listings(self, limit: int | None = _EXAMPLES) -> list[Listing]:
        """The remarks by kind, each with its most frequent subjects."""
        listings = []
        for kind in Remark:
            if subjects := self.remarks.get(kind):
                # Each shortcode is a different thing to repair, so all are named.
                examples = subjects.most_common(None if kind == Remark.SHORTCODE else limit)
                listings.append(Listing(kind, examples, len(subjects) - len(examples)))
        return listings
