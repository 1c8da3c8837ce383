import json
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from blogrec.accounts.models import User
from blogrec.blog.actions import update_post
from blogrec.blog.models import Post, Tag

FULL = {
    "id": "p1",
    "title": "上线🚀𠮷",
    "text": "**Bold** <script>alert(1)</script>",
    "author": "李雷",
    "date": "2024-03-25T18:00:00+08:00",
    "category": "Notes",
    "tags": ["🍣", "🍺", "C#", "c#"],
}
BARE = {"id": 2, "title": "你好", "text": ""}


@pytest.fixture
def load(run, write):
    def load(*posts):
        lines = (post if isinstance(post, str) else json.dumps(post) for post in posts)
        return run("import_posts", write("posts.jsonl", "\n".join(lines)))

    return load


def test_posts_keep_their_fields_and_are_public(load, client):
    assert "3 added" in load(FULL, "", BARE, BARE | {"id": 3})
    post = Post.objects.get(key="p1")
    assert (post.title, post.author.username, post.category.name) == ("上线🚀𠮷", "李雷", "Notes")
    assert post.published_at == datetime(2024, 3, 25, 10, tzinfo=UTC)
    assert {tag.name for tag in post.tags.all()} == {"🍣", "🍺", "C#"}
    page = client.get(post.get_absolute_url()).text
    assert "<strong>Bold</strong>" in page and "<script>alert" not in page
    bare = Post.objects.filter(author=None, published_at=None)
    assert set(bare.values_list("key", "slug")) == {("2", "你好"), ("3", "你好-2")}


def test_importing_again_leaves_edits_made_on_the_site(load):
    load(FULL)
    update_post(Post.objects.get(), title="Edited here")
    assert "0 added, 0 updated, 1 unchanged" in load(FULL)
    assert Post.objects.get().title == "Edited here"


def test_a_changed_record_updates_its_post_but_does_not_republish_it(load):
    load(FULL)
    before = update_post(Post.objects.get(), status="draft")
    assert "0 added, 1 updated" in load(FULL | {"title": "New", "tags": "a，b"})
    post = Post.objects.get()
    assert (post.title, post.slug, post.status) == ("New", before.slug, "draft")
    assert [tag.name for tag in post.tags.all()] == ["a", "b"]


def test_a_post_that_events_created_is_filled_and_keeps_its_likes(load, run, write):
    run("import_events", write("e.csv", "user,post,event\nann,p1,like"), "--create-posts")
    load(FULL)
    assert list(Post.objects.values_list("title", "like_count")) == [("上线🚀𠮷", 1)]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('{"id": "2", "title": "Cut', "not JSON"),
        ("[1, 2]", "one JSON object"),
        ({"id": 2, "text": ""}, "'title' is missing"),
        (BARE | {"id": " "}, "the id is empty"),
        (BARE | {"text": ["a"]}, "'text' must hold text"),
        (BARE | {"title": "a\0"}, "NUL"),
        (BARE | {"title": "a" * 1001}, "1,001 characters"),
        (BARE | {"date": "yesterday"}, "'yesterday' is not a time"),
        (BARE | {"id": "p1"}, "line 1 gave the id 'p1' to another post"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_stored(load, bad, cause):
    with pytest.raises(CommandError, match=rf"posts\.jsonl, line 2: .*{cause}"):
        load(FULL, bad)
    assert not (Post.objects.exists() or User.objects.exists() or Tag.objects.exists())


def test_a_missing_file_is_named(run):
    with pytest.raises(CommandError, match=r"absent\.jsonl"):
        run("import_posts", "absent.jsonl")


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0\r")), max_size=4))
def test_any_text_is_stored_exactly(load, texts):
    Post.objects.all().delete()
    posts = [{"id": n, "title": "Same", "text": text} for n, text in enumerate(texts)]
    load(*(json.dumps(post, ensure_ascii=False) for post in posts))
    assert [post.body for post in Post.objects.order_by("key")] == texts
