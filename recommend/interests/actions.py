"""A reader steers what is inferred for them, or stops it."""

from blogrec.accounts.models import User
from blogrec.behavior.readers import IMPERSONAL_SESSION_KEY, Reader
from recommend import shown
from recommend.experiments import votes
from recommend.interests.inferred import Target
from recommend.models import RemovedInterest
from recommend.serving import start_anew


def remove_interest(user: User, kind: str, target: Target) -> RemovedInterest:
    """Also what they do with it later counts for nothing, until they restore it."""
    removed = RemovedInterest.objects.get_or_create(defaults={}, user=user, **{kind: target})[0]
    start_anew(Reader(user))
    return removed


def restore_interest(removed: RemovedInterest) -> None:
    removed.delete()
    start_anew(Reader(removed.user))


def set_personalized(reader: Reader, wanted: bool) -> None:
    """Turning it off also erases what they were shown."""
    if isinstance(reader.viewer, User):
        reader.viewer.is_personalized = wanted
        reader.viewer.save(update_fields=["is_personalized"])
    elif reader.session is not None and wanted:
        reader.session.pop(IMPERSONAL_SESSION_KEY, None)
    elif reader.session is not None:
        reader.session[IMPERSONAL_SESSION_KEY] = True
    if not wanted:
        forget_showings(reader)
    start_anew(reader)


def forget_showings(reader: Reader) -> None:
    if reader.key:
        shown.forget(reader.key)
        votes.forget(reader.key)
