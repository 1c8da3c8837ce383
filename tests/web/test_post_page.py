import pytest

from blogrec.blog.models import Post
from tests.factories import make_post, make_user
from tests.pages import signed_in

pytestmark = pytest.mark.django_db


def test_markdown_has_highlighted_code_tables_and_contents(client):
    make_post(body="## One\n\n```python\nimport os\n```\n\n## 第二\n\n|a|\n|-|\n|b|")
    text = client.get("/posts/a-post/").text
    assert '<span class="kn">import</span>' in text
    assert "<td>b</td>" in text
    assert '<a href="#h-one">One</a>' in text and '<h2 id="h-one">' in text


def test_a_writers_markup_stays_text(client):
    author = make_user(nickname="<i>me</i>")
    post = make_post("<i>t</i>", author=author, tags=["<i>g</i>"], body="<script>x()</script>")
    for url in ["/", post.get_absolute_url()]:
        text = client.get(url).text
        assert "&lt;i&gt;t&lt;/i&gt;" in text
        assert "<i>" not in text and "<script>x()" not in text
        assert "&lt;script&gt;x()&lt;/script&gt;" in text


def test_the_text_is_marked_with_its_own_language(client):
    make_post(body="这是一篇中文文章。")
    text = client.get("/posts/a-post/").text
    assert '<html lang="en">' in text and 'class="prose" lang="zh-hans"' in text


def test_only_its_author_opens_a_draft(client):
    post = make_post(status="draft")
    assert client.get("/posts/a-post/").status_code == 404
    assert signed_in(make_user()).get("/posts/a-post/").status_code == 404
    assert "/me/posts/a-post/publish/" in signed_in(post.author).get("/posts/a-post/").text


def test_a_reader_counts_once_and_bots_and_head_requests_do_not(client):
    post = make_post()
    client.head("/posts/a-post/")
    client.get("/posts/a-post/", headers={"User-Agent": "Baiduspider"})
    post.refresh_from_db()
    assert post.reader_count == 0
    client.get("/posts/a-post/")
    assert "1 reader<" in client.get("/posts/a-post/").text


def test_related_posts_follow(client):
    make_post()
    make_post("Another")
    assert ">Another</a></h3>" in client.get("/posts/a-post/").text


@pytest.mark.parametrize(("key", "noted"), [("demo:1", True), ("1", False)])
def test_imported_posts_open_and_demo_ones_say_so(client, key, noted):
    Post(key=key, title="Bare", status="published").save()
    text = client.get("/posts/bare/").text
    assert "This post has no text." in text and "None" not in text
    assert ("generated demo content" in text) == noted
