from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from blogrec.accounts.models import User
from blogrec.blog.models import Category, Label, Post, Tag
from blogrec.core.models import JobState
from blogrec.friends.rules import people_visible_to
from recommend import tallies
from recommend.models import Dismissal
from recommend.parts import JOB, parts_of

TALLY_DAYS = 30


def topics_of(user: User) -> list[Category | Tag]:
    return [*Category.objects.filter(follow__user=user), *Tag.objects.filter(follow__user=user)]


def topics_named(user: User, names: Iterable[str]) -> list[Category | Tag]:
    """A tag that only hidden posts carry is as private as they are."""
    folded = [Label.fold(name) for name in names]
    in_use = Post.objects.visible_to(user).filter(tags=OuterRef("pk"))
    return [
        *Category.objects.filter(folded_name__in=folded),
        *Tag.objects.filter(Exists(in_use), folded_name__in=folded),
    ]


def dismissals_of(user: User) -> QuerySet[Dismissal]:
    """Latest first, without the posts that the user may no longer see."""
    shown = Q(author__in=people_visible_to(user)) | Q(post__in=Post.objects.visible_to(user))
    rows = Dismissal.objects.filter(shown, user=user).select_related("post", "author")
    return rows.defer("post__body", "post__html").order_by("-pk")


def quality() -> dict[str, Any]:
    """What the last tuning chose and measured, and how each slot has been used."""
    state = JobState.objects.filter(name=JOB).select_related("live_run").first()
    run = state.live_run if state else None
    tuning = (run.details["tuning"] if run else None) or {}
    scores = tuning["scores"] if tuning.get("cases") else {}
    serving = run.details["algorithm"] if run else None
    lead = scores[serving]["recall"] - scores["trending"]["recall"] if scores else None
    return {
        "algorithm": serving,
        "problem": state.problem if state else "",
        "tuned_at": datetime.fromtimestamp(parts_of(run)["tuning"].built_at, UTC)
        if tuning
        else None,
        "is_tuned": tuning.get("tuned", False),
        "holdout": tuning.get("holdout"),
        "cases": tuning.get("cases", 0),
        "scores": [
            {"algorithm": name, **scores[name]}
            for name in sorted(scores, key=lambda name: -scores[name]["recall"])
        ],
        "margin_over_trending": None if lead is None else round(lead, 4),
        "half_life_hours": tuning.get("blend", {}).get("half_life"),
        "weights": tuning.get("blend", {}).get("weights", {}),
        "als": tuning.get("als", {}),
        "learned": tuning.get("learned"),
        "slots": tallies.totals(TALLY_DAYS),
    }
