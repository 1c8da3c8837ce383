from datetime import timedelta
from uuid import uuid4

import pytest
from django.contrib.auth.models import Group, Permission
from django.urls import reverse
from django.utils import timezone

from blogrec.accounts.actions import delete_account
from blogrec.accounts.importing import ids_of_users
from blogrec.accounts.models import User
from blogrec.accounts.roles import Role, grant, role_of
from blogrec.blog.actions import EditConflict, update_post
from blogrec.blog.models import Post
from blogrec.blog.uploads import save_image
from blogrec.comments.actions import add_comment
from blogrec.core.compiled import compiled
from blogrec.core.images import prepare_image
from blogrec.moderation.models import LogEntry
from tests.blog.pictures import picture
from tests.factories import PASSWORD, make_post, make_user
from tests.pages import hidden_fields, signed_in, titles

pytestmark = pytest.mark.django_db
LATER = timezone.now() + timedelta(days=30)


def person(role, name=None):
    grant(user := make_user(name or role), Role(role))
    return user


def status_of(post):
    return Post.objects.get(pk=post.pk).status


def test_each_role_opens_its_own_pages_and_no_others(api, ann):
    owner, browser = person("owner"), signed_in(ann)
    pages = {"/editing/", "/moderation/", "/settings/roles/", "/admin/blog/tag/"}
    opens = {
        "owner": pages,
        "editor": {"/editing/", "/admin/blog/tag/"},
        "moderator": {"/moderation/"},
        "author": set(),
        "reader": set(),
    }
    for role, expected in opens.items():
        signed_in(owner).post(f"/settings/roles/{ann.pk}/", {"role": role})
        assert {page for page in pages if browser.get(page).status_code == 200} == expected
        assert api(ann).get("me/").json()["role"] == role
        assert "ann" in api(owner).listed(f"roles/?role={role}", "username")
        curates = ["blog.change_post", "blog.change_tag", "blog.change_category"]
        assert User.objects.get(pk=ann.pk).has_perms(curates) == (role in ("editor", "owner"))
    assert LogEntry.objects.first().subject == "author → reader"
    assert api(owner).put(f"roles/{ann.pk}/", {"role": "custom"}).status_code == 400


def test_rights_from_the_admin_site_stay_until_a_role_replaces_them(api, ann, moderator):
    draft, public = make_post(author=ann, status="draft"), make_post(author=ann)
    staff, group = make_user("staff", is_staff=True), Group.objects.create(name="Desk")
    group.permissions.add(Permission.objects.get(codename="change_post"))
    staff.groups.add(group)
    assert list(map(role_of, [ann, moderator, staff])) == ["author", "moderator", "custom"]
    in_admin = f"/admin/blog/post/{draft.pk}/change/"
    assert signed_in(staff).get(in_admin).status_code == 200
    assert api(staff).patch(f"posts/{public.pk}/", {"title": "x"}).status_code == 403
    answer = api(person("owner")).put(f"roles/{staff.pk}/", {"role": "editor"})
    assert answer.json()["role"] == "editor"
    assert signed_in(staff).get(in_admin).status_code == 403


def test_the_last_owner_stays(api):
    owner, suspended = person("owner"), person("owner", "suspended")
    User.objects.filter(pk=suspended.pk).update(is_active=False)
    browser, in_admin = signed_in(owner), f"/admin/accounts/user/{owner.pk}"
    assert api(owner).put(f"roles/{owner.pk}/", {"role": "editor"}).status_code == 400
    for url, sent in [
        (f"/settings/roles/{owner.pk}/", {"role": "reader"}),
        (f"{in_admin}/change/", {"username": "owner", "is_active": "on", "is_staff": "on"}),
        (f"{in_admin}/delete/", {"post": "yes"}),
    ]:
        assert "The site needs an owner" in browser.post(url, sent, follow=True).text
    assert role_of(owner) == "owner"
    person("owner", "heir")
    assert api(owner).put(f"roles/{owner.pk}/", {"role": "editor"}).json()["role"] == "editor"


def test_new_accounts_start_as_the_owner_chose(guest, ann):
    browser = signed_in(person("owner"))
    for sent, role in [({}, "reader"), ({"may_publish": "on"}, "author")]:
        browser.post("/settings/roles/new-accounts/", sent)
        made = guest.post("auth/register/", {"username": f"new-{role}", "password": PASSWORD})
        ids_of_users([f"imported-{role}", "ann"])
        assert made.json()["role"] == role_of(User.objects.get(username=f"imported-{role}")) == role
        assert role_of(ann) == "author"


def test_whichever_way_a_reader_publishes_it_is_submitted(api, client):
    reader = person("reader")
    browser, calls = signed_in(reader), api(reader)
    assert "Submit for review" in browser.get("/me/write/").text
    browser.post("/me/write/", {"title": "Form", "status": "published"})
    browser.post(f"/me/posts/{make_post(author=reader, status='draft').slug}/publish/")
    for fields in ({}, {"status": "friends"}, {"published_at": LATER}):
        calls.post("posts/", {"title": "API", **fields})
    assert list(reader.posts.values_list("status", flat=True)) == ["submitted"] * 5
    assert calls.post("import/").status_code == 403
    assert client.get("/posts/form/").status_code == 404

    post = reader.posts.get(title="Form")
    signed_in(person("editor")).post("/me/posts/form/publish/")
    browser.post("/me/posts/form/publish/")
    assert titles(client.get("/")) == ["Form"]
    assert calls.patch(f"posts/{post.pk}/", {"body": "Unread"}).json()["status"] == "submitted"
    assert client.get("/posts/form/").status_code == 404


def test_a_demoted_authors_schedule_goes_to_the_editors(api, ann):
    posts = [make_post(author=ann), make_post(author=ann, published_at=LATER)]
    api(person("owner")).put(f"roles/{ann.pk}/", {"role": "reader"})
    assert list(map(status_of, posts)) == ["published", "submitted"]


def test_an_editor_reaches_what_is_public_or_submitted_and_no_draft(api, ann, moderator):
    editor = person("editor")
    browser, calls = signed_in(editor), api(editor)
    # Reading, then editing.
    expected = {"draft": (404, 404), "friends": (404, 404), "private": (200, 403)}
    expected |= {"published": (200, 200), "submitted": (200, 200)}
    posts = {}
    for status, (reads, edits) in expected.items():
        image = save_image(prepare_image(picture(size=(9 + len(posts), 9))), ann).url
        post = make_post(status, author=ann, status=status, cover=image, tags=[f"on-{status}"])
        for url in (post.get_absolute_url(), image, f"/api/v1/posts/{post.pk}/"):
            assert browser.get(url).status_code == reads, url
        for page in ("edit", "revisions"):
            assert browser.get(f"/me/posts/{post.slug}/{page}/").status_code == edits
        assert calls.patch(f"posts/{post.pk}/", {"body": "New"}).status_code == edits
        assert calls.delete(f"posts/{post.pk}/").status_code in (403, 404)
        posts[status] = post
    assert titles(browser.get("/editing/")) == calls.listed("editing/") == ["submitted"]
    assert api(moderator).get(f"posts/{posts['submitted'].pk}/").status_code == 404
    comment = add_comment(ann, posts["published"], "Mine")
    assert calls.delete(f"comments/{comment.pk}/").status_code == 403

    draft = f"/admin/blog/post/{posts['draft'].pk}"
    for url in [
        *["/admin/blog/post/", f"{draft}/change/", f"{draft}/history/", "/admin/blog/revision/"],
        "/admin/autocomplete/?app_label=comments&model_name=comment&field_name=post",
        *["/admin/blog/autosave/", "/api/v1/export/"],
    ]:
        assert browser.get(url).status_code == 403, url
    for url in (
        "/admin/blog/tag/",
        reverse("edit-tag-list"),
        reverse("edit-tag", args=["on-published"]),
    ):
        tags = browser.get(url).text
        assert ("on-submitted" in tags, "on-draft" in tags) == (True, False), url
    assert calls.patch("tags/on-draft/", {"name": "x"}).status_code == 404

    seen = compiled(
        lambda user, now: Post.objects.visible_to(user, own_drafts=True, now=now).values_list("pk")
    )
    for user, sees in [(editor, True), (moderator, False)]:
        assert ((posts["submitted"].pk,) in seen(user, timezone.now())) == sees


def test_an_editor_revises_and_schedules_and_the_author_keeps_it_all(api, client, settings):
    settings.TIME_ZONE = "UTC"
    reader, editor = person("reader"), person("editor")
    post, browser, url = (
        make_post("Essay", author=reader),
        signed_in(editor),
        "/me/posts/essay/edit/",
    )
    image, key = save_image(prepare_image(picture()), editor).url, uuid4()
    api(editor).put(f"me/autosaves/{key}/", {"post": post.pk, "values": {"body": "Half a thought"}})
    restored = browser.get("/me/write/", {"autosave": key, "post": post.pk}, follow=True)
    assert "Half a thought" in restored.text
    assert "You are editing a post by reader" in restored.text
    assert api(reader).listed("me/autosaves/") == []

    typed = {"title": "Essay", "body": f"![]({image})"}
    browser.post(url, typed)
    assert status_of(post) == "submitted"
    browser.post(url, typed | {"status": "published", "published_at": f"{LATER:%Y-%m-%dT%H:%M}"})
    post.refresh_from_db()
    assert (post.author, post.is_scheduled) == (reader, True)
    assert titles(browser.get("/editing/?state=scheduled")) == ["Essay"]
    assert client.get("/posts/essay/").status_code == 404
    answer = api(editor).post(f"posts/{post.pk}/revisions/1/restore/").json()
    assert (answer["body"], answer["status"]) == ("Text of Essay", "published")
    assert browser.post("/me/posts/essay/unpublish/").url == "/editing/"
    delete_account(editor)
    assert signed_in(reader).get(image).status_code == 200


def test_an_editor_publishes_what_they_read_to_whom_the_author_chose(api):
    reader, editor = person("reader"), person("editor")
    post, browser = make_post("Note", author=reader, status="friends"), signed_in(editor)
    button = hidden_fields(browser.get("/posts/note/"), "/publish/")
    update_post(post, body="Swapped")
    browser.post("/me/posts/note/publish/", button)
    stale = {"title": "Note", "revision": button["revision"], "status": "published"}
    assert browser.post("/me/posts/note/edit/", stale).status_code == 409
    widened = {"title": "Note", "audience": "published"}
    assert api(editor).patch(f"posts/{post.pk}/", {"status": "private"}).status_code == 400
    browser.post("/me/posts/note/edit/", widened)
    assert status_of(post) == "submitted"

    opened = Post.objects.get(pk=post.pk)
    update_post(post, status="draft")
    with pytest.raises(EditConflict):
        update_post(opened, status="published", by=editor)
    signed_in(reader).post("/me/posts/note/publish/")
    answer = api(editor).patch(f"posts/{post.pk}/", {"status": "published"})
    assert answer.json()["status"] == "friends"
