from django.db.models import Exists, OuterRef, Q, QuerySet

from blogrec.accounts.models import User, Viewer
from blogrec.blog.models import Post
from blogrec.comments.models import Comment
from blogrec.friends.rules import people_visible_to
from blogrec.moderation.models import Action, Report, Subject, account_of, kind_of

_LONG_COLUMNS = ["body", "html", "toc"]


def is_moderator(viewer: Viewer) -> bool:
    return viewer.is_staff and viewer.has_perm("moderation.moderate")


def outranks(moderator: User, account: User) -> bool:
    """Nobody acts on their own account, and only superusers on those of staff."""
    is_staff = account.is_staff or account.is_superuser
    return account != moderator and (moderator.is_superuser or not is_staff)


def open_reports() -> QuerySet[Report]:
    reports = Report.objects.exclude(comment__status=Comment.Status.DELETED).order_by("pk")
    related = reports.select_related("reporter", "account", "post__author", "comment__author")
    return related.defer(*(f"post__{column}" for column in _LONG_COLUMNS))


def reports_on(subject: Subject) -> QuerySet[Report]:
    return Report.objects.filter(**{kind_of(subject): subject}).order_by("pk")


def held_posts() -> QuerySet[Post]:
    held = Post.objects.filter(status=Post.Status.HELD).exclude(author__is_active=False)
    return held.select_related("author").defer(*_LONG_COLUMNS).order_by("updated_at", "pk")


def held_comments() -> QuerySet[Comment]:
    held = Comment.objects.filter(status=Comment.Status.HELD).with_post()
    return held.exclude(author__is_active=False).order_by("pk")


def accounts(search: str = "", state: str = "") -> QuerySet[User]:
    """Newest first. `state` is "suspended", "unclaimed" (it has no password yet) or empty."""
    users = User.objects.order_by("-pk")
    if search:
        named = Q(username__icontains=search) | Q(nickname__icontains=search)
        users = users.filter(named | Q(email__iexact=search))
    states = {"suspended": Q(is_active=False), "unclaimed": Q(password__startswith="!")}
    return users.filter(states.get(state, Q()))


def reportable(viewer: Viewer, kind: str) -> QuerySet[Subject]:
    if kind == "post":
        return Post.objects.visible_to(viewer)
    return Comment.objects.visible_to(viewer) if kind == "comment" else people_visible_to(viewer)


def reviewable(kind: str) -> QuerySet[Subject]:
    """Moderators read what is public, held or reported, and never a draft."""
    if kind == "post":
        reported = Exists(Report.objects.filter(post=OuterRef("pk")))
        shown = Q(status__in=[Post.Status.PUBLISHED, Post.Status.HELD])
        return Post.objects.filter(shown | reported & Q(status=Post.Status.FRIENDS))
    if kind == "comment":
        return Comment.objects.exclude(status=Comment.Status.DELETED)
    return User.objects.all()


def possible_actions(moderator: User, subject: Subject) -> list[Action]:
    account = account_of(subject)
    commands_account = account is not None and outranks(moderator, account)
    is_suspended = account is not None and not account.is_active
    is_writing = not isinstance(subject, User)
    possible = {
        Action.APPROVE: not isinstance(subject, User) and subject.status == Post.Status.HELD,
        Action.DISMISS: reports_on(subject).exists(),
        Action.REMOVE: is_writing,
        Action.SUSPEND: commands_account and not is_suspended,
        Action.REINSTATE: commands_account and is_suspended,
        Action.REMOVE_ACCOUNT: commands_account,
    }
    return [action for action, is_possible in possible.items() if is_possible]
