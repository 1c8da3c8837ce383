import csv
import io

import pytest

from blogrec.blog import actions as blog
from tests.factories import command, favorite, like, make_post, make_user, read

pytestmark = pytest.mark.django_db


def run_item_cf():
    command("run_job", "recommend", "--algorithm", "item-cf")


def printed(username, top=10):
    rows = csv.DictReader(io.StringIO(command("recommend", "--user", username, "--top", top)))
    return [(row["post"].removeprefix("site:"), float(row["score"])) for row in rows]


@pytest.fixture
def site():
    """C[a][b] = 2, C[a][c] = 1, C[d][c] = 1, C[a][d] = 1; e has only been read."""
    a, b, c, d, e = posts = [make_post(name) for name in "abcde"]
    ann, bob, cat, dan = map(make_user, ["ann", "bob", "cat", "dan"])
    like(ann, a, d)
    favorite(ann, a)
    like(bob, a, b, c)
    favorite(cat, a, b)
    like(dan, c, d)
    read(bob, e)
    return ann, posts


def test_scores_are_co_occurrence_times_the_readers_scores(site, client):
    run_item_cf()
    # b: 2 x 1.0. c: 1 x 1.0 + 1 x 0.4. e only fills the list.
    assert printed("ann") == [("b", 2.0), ("c", 1.4), ("e", 0.0)]
    client.force_login(site[0])
    results = client.get("/api/v1/recommendations/").json()["results"]
    assert [(row["title"], row["reason"]) for row in results] == [
        ("b", "Because you favorited “a”"),
        ("c", "Because you favorited “a”"),
        ("e", "Few have read it yet"),
    ]


def test_what_was_read_or_hidden_since_the_run_is_left_out(site):
    ann, (_, b, c, *_) = site
    run_item_cf()
    read(ann, b)
    blog.update_post(c, status="draft")
    assert printed("ann") == [("e", 0.0)]


def test_a_newcomer_gets_the_hot_list(site):
    run_item_cf()
    make_user("new")
    # Points: a 17, b 9, c and d 7 (d is newer), e 2.
    assert [post for post, _ in printed("new")] == ["a", "b", "d", "c", "e"]
