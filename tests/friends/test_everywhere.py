"""A block, and the end of a friendship, hold on every page and route with no job run between."""

import pytest
from django.test import Client

from blogrec.comments.actions import add_comment
from blogrec.follows.actions import set_following
from blogrec.friends import actions
from tests.factories import command, favorite, like, make_post, make_user
from tests.friends.site import befriend
from tests.pages import signed_in

pytestmark = pytest.mark.django_db(transaction=True)

POST_PAGES = [
    *["/", "/hot/", "/for-you/", "/categories/birds/", "/tags/owls/", "/@zed/", "/following/"],
    *["/posts/secret-one/", "/posts/plain/", "/me/favorites/", "/friends/feed/"],
    "/search/?q=plumage",
    *["/api/v1/posts/", "/api/v1/posts/?author=zed", "/api/v1/recommendations/"],
    *["/api/v1/search/?q=plumage", "/api/v1/me/favorites/", "/api/v1/friends/feed/"],
]
PERSON_PAGES = [
    *["/me/following/", "/me/followers/", "/notifications/", "/friends/"],
    *["/api/v1/users/zed/", "/api/v1/notifications/", "/api/v1/friends/"],
]
SHARED_PAGES = ["/feed.xml", "/@zed/feed.xml", "/tags/owls/feed.xml", "/sitemap-0.xml"]


@pytest.fixture
def pair():
    ann, zed = make_user("ann"), make_user("zed", nickname="Zebediah")
    befriend(ann, zed)
    filed = {"category": "Birds", "tags": ["owls"], "body": "Owl plumage"}
    plain = make_post("Plain", **filed)
    saved, _ = (
        make_post(f"Secret {name}", author=zed, status="friends", **filed)
        for name in ("one", "two")
    )
    favorite(ann, saved)
    like(zed, plain)
    add_comment(zed, plain, "Hoot")
    set_following(ann, zed, True)
    set_following(zed, ann, True)
    for job in ("recommend", "search-index"):
        command("run_job", job)
    return ann, zed


def showing(client, paths, word):
    return [path for path in paths if word in client.get(path).text]


def lacking(client, paths, word):
    return [path for path in paths if word not in client.get(path).text]


def test_friends_only_posts_reach_only_friends(pair):
    ann, zed = pair
    client, paths = signed_in(ann), [*POST_PAGES, "/posts/plain/read-next/"]
    # A post's own page suggests only public posts, until the reader's own arrive.
    assert lacking(client, paths, "Secret ") == ["/posts/plain/"]
    assert {client.get(path).status_code for path in SHARED_PAGES} == {200}
    assert showing(client, SHARED_PAGES, "ecret") == []
    assert showing(Client(), paths, "Secret ") == []
    actions.unfriend(zed, ann)
    assert showing(client, paths, "Secret ") == []


@pytest.mark.parametrize("by_viewer", [True, False])
def test_a_block_hides_the_person_and_all_they_wrote(pair, by_viewer):
    ann, zed = pair
    zed.posts.update(status="published")
    client, paths = signed_in(ann), POST_PAGES + PERSON_PAGES
    paths.append(f"/api/v1/posts/{zed.comments.get().post_id}/comments/")
    assert lacking(client, paths, "Zebediah") == []
    actions.block(*(pair if by_viewer else reversed(pair)))
    assert showing(client, paths, "Zebediah") == []
    assert "Hoot" not in client.get("/posts/plain/").text
    assert client.post("/posts/secret-one/like/", {"state": "on"}).status_code == 404
