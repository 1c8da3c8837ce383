"""Without scripts too, a form that arrives twice acts once."""

import pytest

from blogrec.blog.models import Post
from blogrec.comments.actions import add_comment
from blogrec.moderation.models import Invitation
from recommend.actions import dismiss
from tests.factories import make_post, make_user
from tests.pages import HTMX, hidden_fields, signed_in


@pytest.fixture
def boss(db):
    return make_user("boss", is_staff=True, is_superuser=True)


def test_a_second_delete_or_undo_ends_where_the_first_did(boss):
    post, client = make_post(author=boss), signed_in(boss)
    other = signed_in(make_user())
    for url in [
        f"/comments/{add_comment(boss, post, 'Hi').pk}/delete/",
        f"/me/interests/restore/{dismiss(boss, make_post()).pk}/",
        f"/me/posts/{post.slug}/delete/",
    ]:
        assert client.post(url).url == client.post(url).url
        assert other.post(url).status_code == 404
    assert not Post.objects.filter(author=boss).exists()


def test_each_showing_of_the_form_makes_one_invitation(boss):
    client, url = signed_in(boss), "/moderation/invitations/"
    for total in (1, 2):
        form = hidden_fields(client.get(url), "Create an invitation")
        assert [client.post(url, form).url for _ in range(2)] == [url, url]
        assert Invitation.objects.count() == total


def test_signing_in_again_leads_back_to_the_buttons_page(db, client):
    url = f"/posts/{make_post().slug}/not-interested/"
    for referrer, back in [("http://testserver/hot/", "?next=/hot/"), ("http://a.example/", "")]:
        assert client.post(url, headers={"Referer": referrer}).url == f"/sign-in/{back}"
    assert client.post(url, headers=HTMX).status_code == 401
