from datetime import UTC, datetime

import pytest
from django.core.management import CommandError

from blogrec.blog.models import Post, Upload
from blogrec.core.images import prepare_image
from tests.transfer.files import nothing_is_stored, page, picture, tags_of, zipped

RED, BLUE = picture("red"), picture("blue")
HUGO = {
    "hugo.toml": '[params]\nauthor = "ann"\n[permalinks]\nposts = "/:year/:slug/"',
    "README.md": "Not a post",
    "themes/x/content/sample.md": "Nor this",
    "content/about.md": page(title="About"),
    "content/posts/_index.md": page("", title="All posts"),
    "content/posts/trip/index.md": page(
        '![Map](<my map.png>) <img src="/img/b.png"> `![](my map.png)` ![](gone.png)\n\n'
        '[Next]({{< ref "next.md#Part Two" >}})',
        title="A Trip (Day 1)",
        date="2020-01-01T00:30:00+08:00",
        aliases="[/2020/My_Post/]",
        cover="{image: /img/b.png}",
    ),
    "content/posts/trip/my map.png": RED,
    "content/posts/next.md": page(title="Next", slug="onward"),
    "static/img/b.png": BLUE,
}


def url_of(image):
    return prepare_image(image).url


def test_a_hugo_site(load_folder, leads_to, client):
    summary = load_folder(HUGO)
    assert set(Post.objects.values_list("key", "slug", "is_page", "author__username")) == {
        ("about", "about", True, "ann"),
        ("posts/trip", "trip", False, "ann"),
        ("posts/next", "onward", False, "ann"),
    }
    trip = Post.objects.get(slug="trip")
    assert trip.body == (
        f'![Map]({url_of(RED)}) <img src="{url_of(BLUE)}"> `![](my map.png)` ![](gone.png)\n\n'
        "[Next](/posts/next/#h-part-two)"
    )
    assert trip.cover == url_of(BLUE) and client.get(trip.cover).status_code == 200
    assert Upload.objects.filter(owner=trip.author).count() == 2
    assert "Images not found:\n  gone.png" in summary and "Not imported:\n  README.md" in summary
    for url in ["/2020/My_Post/", "/2020/my_post/index.html?utm=1", "/2020/a-trip-day-1"]:
        assert leads_to(url) == "trip"
    assert (leads_to("/posts/next/"), leads_to("/2019/a-trip-day-1/")) == ("onward", 404)
    assert client.get("/2020/My_Post/").status_code == 301


def test_a_hexo_site(load_folder, leads_to):
    body = "{% asset_img a.png A map %} ![](/images/b.png)"
    load_folder(
        {
            "_config.yml": "timezone: Asia/Shanghai\npermalink: p/:abbrlink.html",
            "scaffolds/post.md": "---\ntitle: {{ title }}\n---",
            "source/_posts/你好.md": page(body, date="2020/1/2 8:00", abbrlink="0123", tags="a b"),
            "source/_posts/你好/a.png": RED,
            "source/images/b.png": BLUE,
            "source/_drafts/later.md": page(),
            "source/about/index.md": page(title="Me"),
            "source/tags/index.md": page("", type="tags"),
        }
    )
    assert set(Post.objects.values_list("slug", "status", "is_page")) == {
        ("你好", "published", False),
        ("later", "draft", False),
        ("about", "published", True),
    }
    post = Post.objects.get(slug="你好")
    assert post.body == f"![A map]({url_of(RED)}) ![]({url_of(BLUE)})"
    assert (post.published_at, tags_of(post)) == (datetime(2020, 1, 2, tzinfo=UTC), {"a b"})
    assert (leads_to("/p/0123.html"), leads_to("/tags/A B/")) == ("你好", "a-b")


def test_a_jekyll_site(load_folder, leads_to):
    body = "![]({{ site.baseurl }}/assets/a.png){: .wide}\n\n[Old]({% post_url 2015-01-01-old %})"
    load_folder(
        {
            "_config.yml": "baseurl: /blog",
            "README.md": "Not a page",
            "_site/copy.md": page(),
            "news/_posts/2020-01-02-hi.markdown": page(body, tags="a b", redirect_from="/first"),
            "_posts/2015-01-01-old.html": page("<p>Was <b>HTML</b></p>"),
            "assets/a.png": RED,
        },
        "--author=bob",
    )
    old, post = Post.objects.order_by("published_at")
    assert (old.body, post.body) == (
        "Was **HTML**",
        f"![]({url_of(RED)})\n\n[Old](/2015-01-01-old/)",
    )
    assert (post.category.name, tags_of(post), post.author.username) == ("news", {"a", "b"}, "bob")
    urls = ["/blog/news/2020/01/02/hi.html", "/first", "/2015-01-01-old/"]
    assert [leads_to(url) for url in urls] == ["hi", "hi", "old"]


def test_old_urls_that_differ_only_in_signs_lead_to_their_own_posts(load_folder, leads_to):
    load_folder({"c.md": page(aliases="/old/c"), "cpp.md": page(aliases="/old/c++")})
    assert (leads_to("/old/c/"), leads_to("/old/c++/")) == ("c", "cpp")


@pytest.mark.parametrize("url", ["/feed/", "/atom.xml", "/index.xml"])
def test_an_old_feed_leads_to_the_sites(db, client, url):
    assert client.get(url)["Location"] == "/feed.xml"


def test_an_empty_file_is_listed_and_not_published(load_folder):
    assert "Not imported:\n  empty.md" in load_folder({"empty.md": "", "a.md": "Text"})
    assert Post.objects.get().key == "a"


def test_importing_again_in_any_form_adds_nothing(load_folder, run, write, tmp_path):
    load_folder(HUGO)
    archive = write("b.zip", zipped({f"blog-main/{name}": file for name, file in HUGO.items()}))
    for path in (tmp_path / "blog", archive):
        summary = run("import_posts", path)
        assert "0 added, 0 updated, 3 unchanged" in summary and "New:" not in summary
    assert "0 added" in run("import_posts", tmp_path / "blog/content/posts")
    assert "0 added" in run("import_posts", tmp_path / "blog/content/posts/next.md")


def test_a_plain_folder_can_grow_between_imports(load_folder):
    load_folder({"2020/a.md": "First"})
    assert "1 added, 0 updated, 1 unchanged" in load_folder({"2021/b.md": "Second"})


def test_another_blogs_file_of_the_same_name_is_another_post(load_folder):
    blogs = {"one": page("First", title="Hi", author="ann"), "two": page("Second", author="bob")}
    for _ in range(2):
        for folder, text in blogs.items():
            load_folder({"hello.md": text}, folder=folder)
    assert set(Post.objects.values_list("slug", "body")) == {
        ("hello", "First"),
        ("hello-2", "Second"),
    }


def test_a_dry_run_reports_the_same_and_stores_nothing(load_folder, settings):
    trial = load_folder(HUGO, "--dry-run")
    assert nothing_is_stored() and not settings.MEDIA_ROOT.exists()
    assert "3 added" in trial and "2 images" in trial
    assert trial.splitlines()[:-1] == load_folder(HUGO).splitlines()[:-1]
    assert trial.endswith("This was a dry run. Nothing was stored.\n")


def test_a_failed_import_leaves_no_images(load_folder, settings):
    with pytest.raises(CommandError):
        load_folder(HUGO | {"content/posts/z.md": page(date="never")})
    assert nothing_is_stored() and not settings.MEDIA_ROOT.exists()


@pytest.mark.parametrize("target", ["blog", "blog/a.md"])
def test_no_path_or_link_reaches_outside_the_folder(run, write, tmp_path, target):
    outside = write("outside.png", RED)
    body = f"![](../outside.png) ![](%2e%2e/outside.png) ![]({outside}) ![](link.png) ![](text.png)"
    write("blog/a.md", page(body, cover="../outside.png"))
    write("blog/text.png", "Not a picture")
    (tmp_path / "blog/link.png").symlink_to(outside)
    (tmp_path / "blog/link.md").symlink_to(write("outside.md", "Secret"))
    assert "could not be stored:\n  text.png" in run("import_posts", tmp_path / target)
    assert list(Post.objects.values_list("body", "cover")) == [(body, "")]
    assert not Upload.objects.exists()


GOOD_ARCHIVE = zipped({"a.md": "Some words. " * 50})


@pytest.mark.parametrize(
    ("archive", "problem"),
    [
        (lambda: zipped({"../a.md": "Text"}), "points outside the archive"),
        (lambda: zipped({"/a.md": "Text"}), "points outside the archive"),
        (lambda: GOOD_ARCHIVE[:-30], "the zip archive is damaged"),
        (lambda: GOOD_ARCHIVE[:40] + b"xx" + GOOD_ARCHIVE[42:], r"a\.md: it could not be read"),
        (lambda: zipped({"a.md": bytes(65 * 2**20)}), "unpacks to more than 64 MB"),
        (lambda: zipped({"a.png": RED}), "no Markdown posts and no WordPress export"),
    ],
)
def test_a_bad_archive_is_refused(run, write, archive, problem):
    with pytest.raises(CommandError, match=rf"blog\.zip.*{problem}"):
        run("import_posts", write("blog.zip", archive()))
    assert nothing_is_stored()
