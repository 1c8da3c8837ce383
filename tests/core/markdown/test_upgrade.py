"""What an earlier version rendered is rendered again, and nothing else changes."""

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from blogrec.blog.actions import update_post
from blogrec.blog.models import Post, Revision
from blogrec.comments import actions, rendering
from blogrec.comments.models import Comment
from blogrec.core import markdown
from tests.core.markdown.test_limits import REPEATED_LINK
from tests.factories import command, make_post
from tests.meaning.looking import closest
from tests.search.asking import found, rebuild, tick
from worker import tasks
from worker.rendering import render_outdated

pytestmark = pytest.mark.django_db

TEXT = "Use Set<T> for giraffes."
WHOLE, CUT = "<p>Use Set&lt;T&gt; for giraffes.</p>\n", "<p>Use Set</p>"


def old_post(title="Old", body=TEXT, **fields):
    post = make_post(title, **fields)
    Post.objects.filter(pk=post.pk).update(body=body, html=CUT, excerpt="Use Set", renderer=0)
    return Post.objects.get(pk=post.pk)


def old_comment(post, body=TEXT):
    old = {"author": post.author, "body": body, "html": CUT, "renderer": 0}
    Comment.objects.bulk_create([Comment(post=post, **old)])
    return Comment.objects.latest("pk")


def stored(model):
    return list(model.objects.order_by("pk").values_list("html", flat=True))


@pytest.mark.django_db(transaction=True)
def test_after_migrating_the_worker_mends_pages_feeds_and_search(client, monkeypatch):
    old_comment(old_post(chosen_language="zh-hans"))
    executor = MigrationExecutor(connection)
    executor.migrate([("blog", "0010_editors"), ("comments", "0001_initial")])
    MigrationExecutor(connection).migrate(executor.loader.graph.leaf_nodes())
    rebuild()
    kept = Post.objects.values_list("updated_at", "published_at", "revision", "language")
    before = kept.get(), Comment.objects.values_list("created_at", "edited_at").get()
    paths = ["/posts/old/", "/", "/feed.xml"]
    assert not any("giraffes" in client.get(path).text for path in paths) and not found("giraffes")

    queued = []
    monkeypatch.setattr(tasks.run_job, "apply_async", lambda *_, **__: None)
    monkeypatch.setattr(tasks.render_again, "apply_async", lambda **_: queued.append(1))
    tasks.tick()
    assert queued == [1]
    tasks.render_again()
    tasks.tick()
    tick()

    assert queued == [1] and stored(Post) == stored(Comment) == [WHOLE]
    assert all("giraffes" in client.get(path).text for path in paths)
    assert found("giraffes") == ["Old"]
    assert before == (kept.get(), Comment.objects.values_list("created_at", "edited_at").get())
    assert not Revision.objects.exists()


def test_it_stops_on_time_and_goes_on_from_there():
    old_comment(old_post("A"))
    old_post("B")
    make_post("Current", body=TEXT)
    assert render_outdated(0) == 1
    assert (stored(Post), stored(Comment)) == ([CUT, WHOLE, WHOLE], [CUT])
    assert (render_outdated(), render_outdated()) == (2, 0)


@pytest.mark.parametrize(
    ("changes", "html", "excerpt"),
    [({"body": "New"}, "<p>New</p>\n", "New"), ({"summary": "Gist"}, WHOLE, "Gist")],
)
def test_a_save_in_the_meantime_wins(monkeypatch, changes, html, excerpt):
    post, render = old_post(), markdown.render

    def render_while_saving(source):
        monkeypatch.setattr(markdown, "render", render)
        update_post(post, **changes)
        return render(source)

    monkeypatch.setattr(markdown, "render", render_while_saving)
    command("render_again")
    assert Post.objects.values_list("html", "excerpt").get() == (html, excerpt)


@pytest.mark.parametrize(
    ("act", "html"),
    [(lambda one: actions.edit_comment(one, "New"), "<p>New</p>\n"), (actions.delete_comment, "")],
)
def test_so_does_an_edit_or_deletion_of_a_comment(monkeypatch, act, html):
    comment, render = old_comment(make_post()), rendering.render
    Comment(post=comment.post, parent=comment, body="Holds its place").save()

    def render_while_acting(source):
        monkeypatch.setattr(rendering, "render", render)
        act(comment)
        return render(source)

    monkeypatch.setattr(rendering, "render", render_while_acting)
    command("render_again")
    assert stored(Comment)[0] == html


def test_a_text_past_the_limit_is_kept_as_typed_and_blocks_nothing():
    old_post("First")
    large = old_post("Large", REPEATED_LINK, summary="Gist")
    held = old_comment(large, REPEATED_LINK)
    command("render_again")
    actions.approve_comment(held)
    update_post(Post.objects.get(pk=large.pk), title="Still mine", summary="")
    assert stored(Post) == [WHOLE, f"<pre>{REPEATED_LINK}</pre>"]
    assert stored(Comment) == [f"<pre>{REPEATED_LINK}</pre>"]


def test_a_text_that_breaks_the_renderer_keeps_its_html(monkeypatch, caplog):
    old_post("First")
    broken, render = old_post("Broken", "boom"), markdown.render
    monkeypatch.setattr(markdown, "render", lambda text: 1 / 0 if text == "boom" else render(text))
    command("render_again")
    assert stored(Post) == [WHOLE, CUT] and f"Post {broken.pk} keeps" in caplog.text


def test_vectors_follow(real_model):
    make_post("Zoo", body="A day out with the children.")
    post = old_post(body="Set<T> Giraffes are tall animals with long necks.")
    command("run_job", "meaning")
    assert closest("长颈鹿是很高的动物") != post.pk
    command("render_again")
    command("run_job", "meaning")
    assert closest("长颈鹿是很高的动物") == post.pk
