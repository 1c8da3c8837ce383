"""What a save renders, and what it leaves alone."""

import pytest
from django.db import connection

from blogrec.blog.actions import update_post
from blogrec.blog.models import Post
from blogrec.core import markdown
from tests.factories import make_post, make_user
from tests.pages import signed_in


@pytest.fixture
def renderings(transactional_db, monkeypatch):
    """Each text that is rendered, and whether a transaction was open."""
    seen, render = [], markdown.render

    def note(source, *args, **options):
        seen.append((source, connection.in_atomic_block))
        return render(source, *args, **options)

    monkeypatch.setattr(markdown, "render", note)
    return seen


def test_a_text_is_rendered_once_outside_the_lock_and_only_if_it_changed(renderings):
    post = make_post(body=" one\ntwo\n")
    author = signed_in(post.author)
    boss = signed_in(make_user(is_staff=True, is_superuser=True))
    editor, api = "/me/posts/a-post/edit/", f"/api/v1/posts/{post.pk}/"
    admin = f"/admin/blog/post/{post.pk}/change/"
    typed = {"body": " one\r\ntwo\r\n", "status": "published", "author": post.author_id}

    author.post(editor, typed | {"title": "By the editor"})
    author.post("/me/posts/a-post/unpublish/")
    author.patch(api, {"title": "By the API", "summary": "Gist"}, "application/json")
    boss.post(admin, typed | {"title": "By staff", "summary": "Gist"})
    assert Post.objects.values_list("title", "revision").get() == ("By staff", 5)
    author.post(editor, {"title": "A", "body": "editor"})
    author.patch(api, {"body": "API"}, "application/json")
    boss.post(admin, typed | {"title": "A", "body": "admin"})
    assert renderings == [(text, False) for text in (" one\ntwo\n", "editor", "API", "admin")]


def test_what_follows_from_the_title_and_summary_stays_right(db):
    make_post("Notes", body="", summary="Gist")
    update_post(Post.objects.defer("body", "html").get(), title="读书笔记")
    assert Post.objects.values_list("language", "excerpt").get() == ("zh-hans", "Gist")
    post = update_post(Post.objects.get(), body="The opening")
    assert Post.objects.get().excerpt == "Gist"
    update_post(post, summary="")
    assert Post.objects.get().excerpt == "The opening"
    update_post(post, body="")
    assert Post.objects.get().html == ""


def test_a_change_made_from_an_older_copy_undoes_nothing(db):
    older = make_post(body="First", summary="Gist")
    update_post(Post.objects.get(), body="Second")
    update_post(older, status="draft", summary="")
    stored = Post.objects.values_list("status", "body", "excerpt", "revision").get()
    assert stored == ("draft", "Second", "Second", 3)
