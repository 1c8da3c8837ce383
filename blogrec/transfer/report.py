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
    MIRRORED = "mirrored", _("Mirrored")


class Remark(models.TextChoices):
    UPDATED = "updated", _("Posts that are updated")
    KEPT = "kept", _("Posts that keep what was changed here")
    ACCOUNT = "accounts", _("Existing accounts that are matched")
    RESPELLED = "respelled", _("Names that differ only in case or width, and became one account")
    DRAFTED = "drafted", _("Made drafts, since the old site had no page for them")
    SHADOWED = "shadowed", _("Old URLs that lead to another page of this site")
    LIQUID = "empty_variables", _("Liquid variables that are left empty")
    SHORTCODE = "unknown_shortcodes", _("Unknown shortcodes, kept readable")
    MISSING_IMAGE = "missing_images", _("Images not found")
    REFUSED_IMAGE = "refused_images", _("Images that could not be stored")
    REMOTE_IMAGE = "remote_images", _("Images left on other sites")
    UNFETCHED_IMAGE = "unfetched_images", _("Images that could not be downloaded")
    ATTACHMENT = "attachments", _("Linked files that are not images, so not copied")
    MISSING_LINK = "missing_links", _("Links to posts that were not found")
    RENAMED = "renamed", _("URL names that were taken, and got a number")
    REKEYED = "rekeyed", _("Ids that another post has, and what they became")
    NO_ADDRESS = "no_address", _("Not mirrored, since their address on the blog is unknown")
    UNMIRRORED = "unmirrored", _("No longer on the blog, so no longer public here")
    LEFT_OUT = "left_out", _("Absent, but left as they are, since most of the blog is absent")
    SKIPPED = "skipped", _("Not imported")


# Each of these is a thing to check or repair, so all are named.
_IN_FULL = {Remark.UPDATED, Remark.KEPT, Remark.ACCOUNT, Remark.SHORTCODE, Remark.UNMIRRORED}


@dataclass(frozen=True)
class AuthorPlan:
    name: str
    posts: int
    account: str
    exists: bool
    # Nothing is stored until the importer confirms the account, or names another.
    needs_choice: bool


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
    authors: list[AuthorPlan] = field(default_factory=list)
    # Of the import, if it added posts.
    number: int | None = None

    def remark(self, kind: Remark, subject: str) -> None:
        self.remarks[kind]["".join(filter(str.isprintable, subject[:200]))] += 1

    def listings(self, limit: int | None = _EXAMPLES) -> list[Listing]:
        """The remarks by kind, each with its most frequent subjects."""
        listings = []
        for kind in Remark:
            if subjects := self.remarks.get(kind):
                examples = subjects.most_common(None if kind in _IN_FULL else limit)
                listings.append(Listing(kind, examples, len(subjects) - len(examples)))
        return listings
