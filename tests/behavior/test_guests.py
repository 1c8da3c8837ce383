"""One client can't steer the site by making up guests."""

import pytest
from django.test import Client

from tests.factories import PASSWORD, make_post, make_user
from tests.recommend.lists import run, titles

pytestmark = pytest.mark.django_db


def visit(post, address):
    guest = Client(REMOTE_ADDR=address)
    guest.get(post.get_absolute_url())
    assert guest.put(f"/api/v1/posts/{post.pk}/like/").json()["liked"]
    return guest


def counts(post):
    post.refresh_from_db()
    return post.reader_count, post.like_count


@pytest.mark.parametrize("address", ["192.0.2.1", "2001:db8:0:1::{}"])
def test_an_address_counts_as_five_guests_for_a_post(address, client):
    liked, pushed = make_post("Liked"), make_post("Pushed")
    for n in range(7):
        visit(liked, f"2001:db8:{n}::1")
    for n in range(20):
        visit(pushed, address.format(n))
    assert (counts(liked), counts(pushed)) == ((7, 7), (5, 5))
    run()
    assert titles(client) == ["Liked", "Pushed"]
    visit(liked, address.format(0))
    assert counts(liked) == (8, 8)


def test_a_guest_who_was_not_counted_can_unlike_and_counts_once_signed_in():
    post = make_post()
    *_, sixth, seventh = [visit(post, "192.0.2.1") for _ in range(7)]
    assert not sixth.delete(f"/api/v1/posts/{post.pk}/like/").json()["liked"]
    assert counts(post) == (5, 5)
    seventh.post("/sign-in/", {"username": make_user().username, "password": PASSWORD})
    assert counts(post) == (6, 6)
