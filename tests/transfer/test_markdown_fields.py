from datetime import UTC, datetime

import pytest
import yaml
from django.core.management import CommandError
from hypothesis import given
from hypothesis import strategies as st

from blogrec.blog.models import Post
from blogrec.core.files import BadInput
from blogrec.transfer.markdown import front_matter
from tests.transfer.files import nothing_is_stored, page, tags_of

YAML = """---
title: 缓存 1.10
date: 2020-05-01 16:00:00 +0800
author: ann
categories:
  - [Notes, Old]
tags: [C#, no]
description: In short
---

Body
"""
TOML = """+++
title = "缓存 1.10"
date = 2020-05-01T16:00:00+08:00
authors = ["ann"]
categories = ["Notes", "Old"]
tags = ["C#", "no"]
summary = "In short"
+++
Body"""
JSON = """{
"Title": "缓存 1.10", "date": "2020-05-01T08:00:00Z", "author": {"name": "ann"},
"category": "Notes", "tags": "C#, no，Old", "params": {"description": "In short"}
}
Body"""


@pytest.mark.parametrize(
    "text",
    [
        *(YAML, TOML, JSON, YAML.removeprefix("---\n"), YAML.replace("  -", "\t-")),
        "\ufeff\n" + YAML.replace("\n", "\r\n"),
        YAML.replace("+0800", "+0800 CST"),
    ],
)
def test_every_kind_of_front_matter_gives_the_same_post(load_folder, text):
    load_folder({"My_Post.md": text})
    post = Post.objects.get(author__username="ann", category__name="Notes", status="published")
    assert (post.key, post.slug, post.title) == ("My_Post", "My_Post", "缓存 1.10")
    assert (post.body, post.summary, tags_of(post)) == ("Body", "In short", {"C#", "no", "Old"})
    assert post.published_at == datetime(2020, 5, 1, 8, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("# Heading\n\nOne\n\n---\n\ntitle: two\n\n---\n\nThree", "Heading"),
        ("---\n\nA rule came first.\n\n---\n\nAnd another.", "notes"),
        ("Note: prose\n\n---\n\nMore", "notes"),
    ],
)
def test_a_file_with_no_front_matter_keeps_its_whole_body(load_folder, text, title):
    load_folder({"2021-03-04-notes.md": text})
    post = Post.objects.get()
    assert (post.body, post.title, post.slug) == (text, title, "notes")
    assert post.published_at == datetime(2021, 3, 4, tzinfo=UTC)


def test_what_was_not_public_does_not_become_so(load_folder, client, leads_to):
    files = {
        "draft": page(draft="true"),
        "unpublished": page(published="false"),
        "expired": page(expiryDate="2001-01-01"),
        "locked": page(password="1234"),
        "private": page(private="yes"),
        "later": page(date="2001-01-01", publishDate="2199-01-01"),
        "wip/_index": page("", cascade="{draft: true}"),
        "wip/inherits": page(),
        "open": page(draft="false", password=""),
    }
    summary = load_folder({f"{name}.md": text for name, text in files.items()})
    assert "4 drafts, 1 scheduled, 2 private" in summary
    opened = {
        p.key for p in Post.objects.all() if client.get(p.get_absolute_url()).status_code == 200
    }
    assert opened == {"open"}
    assert (leads_to("/open/"), leads_to("/locked/")) == ("open", 404)


def test_a_file_that_changes_its_status_changes_the_posts(load_folder):
    for fields, status in [
        ({"draft": 1}, "draft"),
        ({}, "published"),
        ({"password": 1}, "private"),
    ]:
        load_folder({"a.md": page(title="A", **fields)})
        assert Post.objects.get().status == status


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("---\ndate: 2020-01-01\ntitle: a: b\n---\n", "line 3: this is not valid YAML"),
        ('+++\ndraft = true\ntitle = "cut\n+++\n', "line 3: this is not valid TOML"),
        ("---\ntitle:a\ndraft: true\n---\n", "line 3: this is not valid YAML"),
        ("---\ntitle: a\n\nText", "line 1: the front matter is never closed"),
        (page(title="a", date="someday"), "line 3: date: 'someday' is not a time"),
        (page(draft="perhaps"), "line 2: draft: 'perhaps' is neither true nor false"),
        (page(title="a" * 1001), "title has 1,001 characters"),
        (page(title='"a\\0"'), "title holds a character that is not text"),
        (page(tags="[" * 60 + "]" * 60), "nested more than 50 deep"),
        ("one\n缓存".encode("gbk"), "line 2: this is not UTF-8"),
        ("a" * (4 * 2**20 + 1), "larger than 4 MB"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_damaged_file_is_named_and_nothing_is_stored(load_folder, text, problem):
    with pytest.raises(CommandError, match=rf"bad\.md.*{problem}"):
        load_folder({"a.md": YAML, "bad.md": text})
    assert nothing_is_stored()


words = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1)


@given(words, st.lists(words), st.text())
def test_what_yaml_writes_is_read_back(title, tags, body):
    head = yaml.safe_dump({"title": title, "tags": tags}, allow_unicode=True)
    fields, rest = front_matter.split(f"---\n{head}---\n{body}")
    assert (fields.text("title"), fields.texts("tags"), rest) == (title, tags, body)


@given(st.lists(st.sampled_from(["---\n", "+++\n", "title: ", "a = ", "!!int ", *"x[]{}'&*\n"])))
def test_any_text_is_split_or_refused(pieces):
    text = "".join(pieces)
    try:
        assert text.endswith(front_matter.split(text)[1])
    except BadInput as error:
        assert error.cause
