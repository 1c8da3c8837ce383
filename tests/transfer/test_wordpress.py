import html
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError
from hypothesis import given
from hypothesis import strategies as st

from blogrec.blog.actions import update_post
from blogrec.blog.models import Post
from blogrec.comments.models import Comment
from blogrec.core import markdown
from blogrec.core.images import prepare_image
from blogrec.transfer.markup.html import to_markdown
from tests.factories import make_user
from tests.transfer.files import (
    comment,
    item,
    nothing_is_stored,
    picture,
    tags_of,
    wordpress,
    zipped,
)


@pytest.fixture
def load(run, write):
    return lambda *items: run("import_posts", write("export.xml", wordpress(*items)))


def test_a_post_keeps_its_fields_and_its_old_urls(load, leads_to):
    inside = (
        '<category domain="category">Uncategorized</category>'
        '<category domain="category">R&amp;amp;D</category>'
        '<category domain="post_tag">C#</category>'
        '<category domain="post_format">Aside</category><excerpt:encoded>Short</excerpt:encoded>'
    )
    slug = "%e7%bc%93%e5%ad%98"
    load(item(5, title="<b>A</b> &amp; B", post_name=slug, link=f"/2020/{slug}/", inside=inside))
    post = Post.objects.get()
    assert (post.slug, post.title, post.summary, post.body) == ("缓存", "A & B", "Short", "Text")
    assert (post.category.name, tags_of(post)) == ("R&D", {"C#", "Uncategorized"})
    assert post.published_at == datetime(2020, 5, 1, 8, tzinfo=UTC)
    assert (post.author.nickname, post.author.email) == ("Ann", "ann@old.example")
    assert not post.author.has_usable_password()
    assert {leads_to(url) for url in ["/2020/缓存/", "/?p=5", "/index.php?p=5"]} == {"缓存"}
    assert (leads_to("/category/r-d/"), leads_to("/?p=6")) == ("r-d", 200)


def test_an_existing_account_keeps_its_address(run, write):
    make_user("ann", email="ann@here.example")
    run("import_posts", write("export.xml", wordpress(item(1))), "--map=ann=ann")
    assert Post.objects.get().author.email == "ann@here.example"


def test_only_what_was_public_is_public(load, client, leads_to):
    summary = load(
        item(1),
        item(2, post_type="page"),
        item(3, status="draft", post_date_gmt="0000-00-00 00:00:00"),
        item(4, status="pending"),
        item(5, status="private"),
        item(6, post_password="enter"),
        item(7, status="future", post_date_gmt="2199-01-01 00:00:00"),
        item(8, status="trash"),
        item(9, post_type="product"),
    )
    assert "7 added" in summary and "1 pages, 2 drafts, 1 scheduled, 2 private" in summary
    assert "Not imported:\n  trash\n  product" in summary
    assert [client.get(f"/posts/n{n}/").status_code for n in range(1, 9)] == [200] * 2 + [404] * 6
    assert [leads_to(f"/old/{n}/") for n in range(1, 9)] == ["n1", "n2"] + [404] * 6


def test_comments_keep_their_threads_authors_and_states(load):
    comments = [
        comment(11, "Reply", parent=2, user_id=7),
        comment(2, "One\nline <script>alert(1)</script>"),
        comment(3, "Waiting", approved=0, parent=3),
        comment(4, "Buy", approved="spam"),
    ]
    load(item(1, inside="".join(comments)))
    first, waiting, reply = Comment.objects.order_by("pk")
    assert (first.guest_name, first.html.strip()) == ("Guest", "<p>One<br>\nline</p>")
    assert first.created_at == datetime(2020, 5, 2, 9, tzinfo=UTC)
    assert (reply.parent, reply.author.username) == (first, "ann")
    assert (waiting.status, waiting.parent, first.post.comment_count) == ("held", None, 2)


def test_a_later_export_adds_only_what_is_new_and_spares_edits(load):
    load(item(1, inside=comment(1, "Old")))
    assert "New:" not in load(item(1, inside=comment(1, "Old")))
    update_post(Post.objects.get(), title="Edited here")
    summary = load(item(1, inside=comment(1, "Old") + comment(2, "New", parent=1)))
    assert "0 added, 0 updated, 1 unchanged.\nNew: 1 comments." in summary
    assert Post.objects.get().title == "Edited here"
    assert Comment.objects.get(parent__body="Old").body == "New"


@pytest.mark.parametrize(
    ("source", "body"),
    [
        ("One\ntwo\n\n<h2>Three</h2>\n<em>four</em>", "One  \ntwo\n\n## Three\n\n*four*"),
        ("<!-- wp:paragraph -->\n<p>1. $5 *</p>\n<!-- /wp:paragraph -->", r"1\. \$5 \*"),
        ('[code language="c"]\nif (a<b)\n\n  x[i]\n[/code]', "```c\nif (a<b)\n\n  x[i]\n```"),
        ('<pre class="brush: js">a&lt;b<br>[x_y]</pre>', "```js\na<b\n[x_y]\n```"),
        ("[embed]https://a.example/x_y[/embed]", "<https://a.example/x_y>"),
        ("$latex a_1<b$ H<sub>2</sub>O", "$a_1<b$ H<sub>2</sub>O"),
        ('<a href="http://old.example/old/1/">Me</a>', "[Me](/old/1/)"),
        ("a\x08b", "ab"),
    ],
)
def test_content_becomes_markdown(load, source, body):
    assert "shortcodes" not in load(item(1, source))
    assert Post.objects.get().body == body


def test_unknown_shortcodes_are_listed_and_html_is_sanitized(load):
    source = (
        '[contact-form id="1"] [sic] <script>alert(1)</script><a href="javascript:alert(2)">x</a>'
        '<table><tr><td onclick="alert(3)">Cell</td></tr></table>'
    )
    assert "kept readable:\n  contact-form\nTo take it back" in load(item(1, source))
    shown = Post.objects.get().html
    assert '[contact-form id="1"] [sic]' in shown and "<td>Cell</td>" in shown
    assert "<script" not in shown and "onclick" not in shown and 'href="javascript' not in shown


def test_a_split_export_zipped_with_its_uploads_brings_the_images(run, write):
    uploads = "https://old.example/wp-content/uploads/2020/05"
    body = f'[caption id="a"]<img src="{uploads}/a-300x200.png" alt="A"> Seen[/caption][gallery]'
    cover = "<wp:meta_key>_thumbnail_id</wp:meta_key><wp:meta_value>2</wp:meta_value>"
    attachments = [
        item(number, post_type="attachment", post_parent=1, attachment_url=f"{uploads}/{name}")
        for number, name in [(2, "a.png"), (3, "absent.png")]
    ]
    files = {
        "1.xml": wordpress(item(1, body, inside=f"<wp:postmeta>{cover}</wp:postmeta>")),
        "2.xml": "\n\n" + wordpress(*attachments),
        "site/uploads/2020/05/a.png": picture(),
    }
    summary = run("import_posts", write("export.zip", zipped(files)))
    post, url = Post.objects.get(), prepare_image(picture()).url
    assert post.cover == url and "<figcaption>Seen</figcaption>" in post.html
    assert f"![A]({url})" in post.body and f"![]({url})\n\n![]({uploads}/absent.png)" in post.body
    assert "Images left on other sites:\n  old.example" in summary


WHOLE = wordpress(item(1), item(2, "MARK"))
ENTITY = '<!DOCTYPE rss [<!ENTITY x SYSTEM "secret.txt">]><rss'


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (WHOLE[:-60], r"line 9: the XML is damaged or cut short"),
        ("", "the XML is damaged"),
        (WHOLE.replace("<rss", ENTITY).replace("<![CDATA[MARK]]>", "&x;"), "it has a DOCTYPE"),
        ("<rss><channel/></rss>", "not a WordPress export"),
        (wordpress(item(1), item(2, post_date_gmt="soon")), "line 9: 'soon' is not a time"),
        (wordpress(item(1), item(1, title="Other")), "line 9: another post has the id 1"),
        (WHOLE.replace("MARK", "<div>" * 151), "line 9: its HTML is nested more than 150"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_damaged_export_is_named_and_nothing_is_stored(run, write, text, problem):
    with pytest.raises(CommandError, match=rf"export\.xml.*{problem}"):
        run("import_posts", write("export.xml", text))
    assert nothing_is_stored()


@given(st.text("ab1.)*_#<>[]`$&;!~|+=\\- ", max_size=20))
def test_text_that_looks_like_markdown_is_shown_as_it_was(text):
    shown = markdown.render(to_markdown(f"<p>{html.escape(text)}</p>")).html
    assert markdown.plain_text(shown) == " ".join(text.split())
