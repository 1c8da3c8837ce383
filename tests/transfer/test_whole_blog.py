"""What the old site hid stays hidden, and what it showed arrives."""

from datetime import UTC, datetime

import pytest

from blogrec.blog.models import Post
from blogrec.comments.models import Comment
from blogrec.core.images import prepare_image
from tests.factories import make_post
from tests.transfer.files import comment, item, page, picture, wordpress, zipped

OPEN = page(title="Open")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"content/a/open/index.md": OPEN, "content/a/open/x/y.md": "Mine"}, "page bundle"),
        (
            {"config/_default/config.yaml": "ignoreFiles: [/tmp/]"}
            | {"content/open.md": OPEN, "content/tmp/a.md": page()},
            "leaves it out",
        ),
        ({"content/open.md": OPEN, "content/a.md": page(unpublishdate="2020-01-01")}, "expired"),
        ({"source/_posts/open.md": OPEN, "source/_posts/a/_b/c.md": page()}, "starts with _"),
        ({"_posts/2020-01-01-open.md": OPEN, "_posts/a.md": page()}, "start with a date"),
        ({"_posts/2020-01-01-open.md": OPEN, "a.md": page("{% if %}", title="A")}, "Liquid"),
    ],
)
def test_a_file_with_no_page_becomes_a_draft_and_the_summary_says_why(load_folder, files, cause):
    assert cause in load_folder(files)
    assert Post.objects.get(status="published").title == "Open"
    assert Post.objects.filter(status="draft").count() == 1


def test_a_broken_file_that_the_generator_passes_over_stops_nothing(load_folder):
    files = {"source/_posts/open.md": OPEN, "source/_posts/_a.md": page(date="someday")}
    assert "Not imported:\n  source/_posts/_a.md" in load_folder(files)


def test_a_date_that_ruby_reads(load_folder):
    load_folder({"_posts/2021-03-04-a.md": page(date="2021-03-04 10:00:00 2021 +0100")})
    assert Post.objects.get().published_at == datetime(2021, 3, 4, 9, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("1. a\n\n    b\n    c\n2. d", "b<br>\nc</p>"),
        ("Run:\n\n    a\n    b\n\n<pre>c\nd</pre>", "a\nb\n</code></pre>\n<pre>c\nd</pre>"),
        ("make\nmake install", "make<br>\nmake install"),
        (
            "{% quote Ann %}\nHi\n{% endquote %}",
            "<blockquote>\n<p>Hi</p>\n<p>— Ann</p></blockquote>",
        ),
        ("{% iframe https://a.example/v 600 %}", '<a href="https://a.example/v"'),
        ("{% math %}x^2{% endmath %}", "<msup>"),
        ("$$\na\n+ b\n$$", "<math"),
        ("{% mermaid graph TD %}\nA-->B\n{% endmermaid %}", "graph TD\nA--&gt;B"),
        ("![[red dot.png|80]]", f'src="{prepare_image(picture()).url}"'),
        ("![Dot](/files/red%20dot.png =80x)", f'src="{prepare_image(picture()).url}" alt="Dot"'),
    ],
)
def test_hexos_text(load_folder, text, shown):
    load_folder({"source/_posts/a.md": page(text), "source/files/red dot.png": picture()})
    assert shown in Post.objects.get().html


def test_translations_sections_and_change_dates(load_folder, leads_to, client):
    link = '[Next]({{< ref "rice.md" >}})'
    files = {"hugo.toml": 'defaultContentLanguage = "zh"\n[languages.zh]\n[languages.en]'}
    for suffix in ("", ".en"):
        files[f"content/food/tea/index{suffix}.md"] = page(link, lastmod="2022-02-03")
        files[f"content/food/rice{suffix}.md"] = page(date="2021-01-01")
    load_folder(files)
    chinese, english = Post.objects.get(slug="tea"), Post.objects.get(slug="tea-en")
    assert (chinese.language, english.language, english.category.name) == ("zh-hans", "en", "food")
    assert chinese.translation_group and chinese.translation_group == english.translation_group
    assert english.updated_at == datetime(2022, 2, 3, tzinfo=UTC)
    assert [leads_to(url) for url in ("/food/tea/", "/en/food/tea/")] == ["tea", "tea-en"]
    assert leads_to(english.body.removeprefix("[Next](")[:-1]) == "rice-en"
    assert client.get("/food/index.xml")["Location"] == "/categories/food/feed.xml"


def test_an_old_url_under_posts_is_kept_from_other_posts(load_folder, leads_to):
    make_post("Here")
    summary = load_folder(
        {
            "content/notes/tea.md": page(),
            "content/posts/z.md": page(slug="z", aliases="[/posts/tea/, /posts/rice, /posts/here]"),
            "content/archive.md": page(),
        }
    )
    assert "another page of this site:\n  /archive/\n  /posts/here/\n" in summary
    assert make_post("Rice").slug == "rice-2"
    assert [leads_to(url) for url in ("/posts/tea/", "/posts/rice/")] == ["z", "z"]


def test_wordpresss_other_urls(run, write, client):
    upload = "/wp-content/uploads/2020/05/a-300x200.png"
    inside = '<category domain="category" nicename="life">生活</category>'
    export = wordpress(item(1, f'<img src="https://old.example{upload}">', inside=inside))
    run("import_posts", write("a.zip", zipped({"a.xml": export, "2020/05/a.png": picture()})))
    for url, place in {
        "/category/life/page/2/": "/categories/%E7%94%9F%E6%B4%BB/",
        "/category/life/feed/": "/categories/%E7%94%9F%E6%B4%BB/feed.xml",
        "/?feed=rss2": "/feed.xml",
        "/2020/05/": "/archive/2020/5/",
        "/?m=202005": "/archive/2020/5/",
        "/2020/": "/archive/",
        upload: prepare_image(picture()).url,
        "/2020/06/": None,
    }.items():
        assert client.get(url).get("Location") == place, url


def test_wordpresss_notes_code_and_stray_bytes(run, write):
    comments = comment(1, "For editors", type="note") + comment(2, "Hi", type="comment")
    body = '<pre lang="cpp">\nvector<int> a\0; // &lt;b&gt;\n</pre>'
    run("import_posts", write("export.xml", wordpress(item(1, body, inside=comments))))
    assert Post.objects.get().body == "```cpp\nvector<int> a; // <b>\n```"
    assert Comment.objects.get().body == "Hi"


@pytest.mark.parametrize("given", ["", "site/content", "site/content/posts"])
def test_the_configuration_is_found_above_and_below(run, write, tmp_path, given):
    write("repo/README.md", "Not a post")
    write("repo/site/hugo.toml", 'ignoreFiles = ["mine"]')
    write("repo/site/content/posts/open.md", OPEN)
    write("repo/site/content/posts/mine.md", page())
    run("import_posts", tmp_path / "repo" / given)
    statuses = dict(Post.objects.values_list("key", "status"))
    assert statuses == {"posts/open": "published", "posts/mine": "draft"}
