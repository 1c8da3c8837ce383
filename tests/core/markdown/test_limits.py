"""A text that would expand past the limit is refused, wherever it comes in."""

import json
import tracemalloc

import pytest
from django.core.management import CommandError
from django.urls import reverse

from blogrec.blog.models import Post
from blogrec.comments.models import Comment
from blogrec.core.markdown import TooLarge, render
from tests.factories import command, make_post
from tests.pages import signed_in

REPEATED_LINK = f"[u]: https://example.com/{'x' * 9000}\n\n" + "[u] " * 2000
REFUSAL = "characters of HTML"


@pytest.mark.parametrize(
    "source",
    [
        REPEATED_LINK,
        f"[u]: /a '{'x' * 9000}'\n\n" + "![u] " * 2000,
        f"<p><a href={'x' * 9000}>{'<p>a</p>' * 2000}</a></p>",
        f"[{'<div>a</div>' * 2000}](/{'x' * 9000})",
    ],
    ids=["links", "titles", "reopened tag", "reopened link"],
)
def test_refused_before_it_expands(source):
    render("")
    tracemalloc.start()
    try:
        with pytest.raises(TooLarge):
            render(source)
        assert tracemalloc.get_traced_memory()[1] < 9000 * 2000 / 3
    finally:
        tracemalloc.stop()


def test_rows_cannot_be_filled_up_without_bound():
    with pytest.raises(TooLarge):
        render("a|" * 100 + "\n" + "-|" * 100 + "\n" + "a\n" * 100)


def test_tags_nest_no_deeper_than_the_limit():
    assert render("<div>\n" * 300 + "</div>\n" * 300).html.count("<div>") == 100


def test_dense_code_loses_its_colors_rather_than_being_refused():
    assert render(f"```json\n[{'1,' * 12_000}1]\n```").html.count("1,") == 12_000


def test_every_way_in_answers_400(db):
    post = make_post(body="Before")
    client, text = signed_in(post.author), {"title": "A", "body": REPEATED_LINK}
    answers = [
        client.post(reverse("write"), text),
        client.post(reverse("write"), text | {"preview": ""}),
        client.post("/posts/a-post/comment/", text),
        client.patch(f"/api/v1/posts/{post.pk}/", text, "application/json"),
        *(
            client.post(f"/api/v1/{path}/", text, "application/json")
            for path in ("posts", "preview", f"posts/{post.pk}/comments")
        ),
    ]
    assert [(one.status_code, REFUSAL in one.text) for one in answers] == [(400, True)] * 7
    assert all(REPEATED_LINK in page.text for page in answers[:3])
    assert Post.objects.get().body == "Before" and not Comment.objects.exists()


def test_an_import_names_the_post_and_stores_nothing(db, tmp_path):
    posts = [{"id": "ok", "text": "a"}, {"id": "big", "text": REPEATED_LINK}]
    path = tmp_path / "posts.jsonl"
    path.write_text("\n".join(json.dumps(post | {"title": "A"}) for post in posts))
    with pytest.raises(CommandError, match=f"posts.jsonl, line 2: big: .*{REFUSAL}"):
        command("import_posts", path)
    assert not Post.objects.exists()
