from django.db.models import Exists, OuterRef, Q, QuerySet

from blogrec.accounts.models import User, Viewer
from blogrec.blog.models import Post, Upload
from blogrec.comments.models import Comment
from blogrec.friends.rules import people_visible_to
from blogrec.moderation.models import Action, Report, Subject, account_of, kind_of

_LONG_COLUMNS = ["body", "html", "toc"]
_OPEN = [Post.Status.PUBLISHED, Post.Status.HELD]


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
    related = held.select_related("author").prefetch_related("tags").defer("html", "toc")
    return related.order_by("updated_at", "pk")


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
    """What is public, held or reported. `is_open_to_moderators` says which may be read as it is."""
    if kind == "post":
        reported = Exists(Report.objects.filter(post=OuterRef("pk")))
        return Post.objects.filter(Q(status__in=_OPEN) | reported)
    if kind == "comment":
        return Comment.objects.exclude(status=Comment.Status.DELETED)
    return User.objects.all()


def is_open_to_moderators(subject: Subject) -> bool:
    """Of any other post they read only what was reported."""
    return not isinstance(subject, Post) or subject.status in _OPEN


def title_for_moderators(subject: Subject) -> str:
    if is_open_to_moderators(subject):
        return str(subject)
    return reports_on(subject).values_list("title", flat=True).last() or ""


def losses(subject: Subject, action: str) -> dict[str, int]:
    """How many posts, comments and images would go, and others' comments with those posts."""
    account = account_of(subject)
    comments = Comment.objects.exclude(status=Comment.Status.DELETED)
    if action == Action.REMOVE_ACCOUNT and account:
        return {
            "posts": account.posts.count(),
            "comments": account.comments.count(),
            "images": Upload.objects.filter(owner=account).count(),
            "replies": comments.filter(post__author=account).exclude(author=account).count(),
        }
    if isinstance(subject, Post):
        return {"posts": 1, "comments": comments.filter(post=subject).count()}
    return {"comments": 1}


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
