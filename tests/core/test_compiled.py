from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from blogrec.accounts.models import User
from blogrec.blog.models import Post
from blogrec.core.compiled import NotCompilable, compiled
from tests.factories import make_post, make_user

pytestmark = pytest.mark.django_db


def ids(**lookups):
    return Post.objects.filter(**lookups).order_by("pk").values_list("pk")


def test_one_statement_serves_each_call_its_own_rows():
    ann, bob, now = make_user("ann"), make_user("bob"), timezone.now()
    old = make_post("A", author=ann, published_at=now - timedelta(days=9)).pk
    new, other = make_post("A", author=ann).pk, make_post("B", author=bob).pk

    @compiled
    def query(author, title, since, among):
        posts = ids(author=author, published_at__gt=since, pk__in=among)
        return posts.filter(title=title) if title else posts

    week, month = now - timedelta(days=7), now - timedelta(days=30)
    assert query(ann, "A", week, [old, new]) == [(new,)]
    assert query(ann, "A", month, [old, new]) == [(old,), (new,)]
    assert query(bob, "A", month, [old, other]) == []
    assert query(bob, "", month, [old, other]) == [(other,)]
    assert query(bob, "B", month, []) == []


def test_an_update_runs_once_a_call():
    post, other = make_post(), make_post()
    count = compiled(lambda pk: Post.objects.filter(pk=pk).update(like_count=F("like_count") + 1))
    for each in (post, other, post):
        count(each.pk)
    assert list(Post.objects.order_by("pk").values_list("like_count", flat=True)) == [2, 1]


@pytest.mark.parametrize(
    ("build", "argument"),
    [
        (lambda pk: ids(pk=pk + 1), 1),
        (lambda pk: ids()[:pk], 1),
        (lambda pks: ids(pk=max(pks) * 2), [1, 2]),
        (lambda title: ids(title=title.lower()), "A"),
        (lambda title: ids(title=title.strip()), "A"),
        (lambda title: ids(title__startswith=title), "A"),
        (lambda now: ids(published_at__gt=now - timedelta(days=1)), timezone.now()),
        (lambda now: ids(published_at__year=now.year), timezone.now()),
        (lambda pk: ids(pk=pk, published_at__lt=timezone.now()), 1),
        (lambda user: ids(title=user.username), User(pk=1, username="ann")),
        (lambda pk: ids(pk__in=list(ids(pk=pk)) or [1]), 1),
    ],
)
def test_a_derived_value_is_an_error(build, argument):
    with pytest.raises(NotCompilable):
        compiled(build)(argument)
