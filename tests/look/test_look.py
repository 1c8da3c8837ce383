import re
import subprocess
import sys

import pytest
from django.test import Client

from blogrec.blog.actions import update_post
from blogrec.blog.models import Post
from blogrec.look.colors import accent_css
from tests.blog.pictures import picture, upload
from tests.factories import command, make_post, make_user
from tests.pages import signed_in
from worker.backup.home import is_backed_up

pytestmark = pytest.mark.django_db

ICP = "[京ICP备1号](https://beian.miit.gov.cn/)"


@pytest.fixture
def owner():
    return make_user("boss", is_staff=True, is_superuser=True)


def menu(client, url="/", **headers):
    nav = re.search(r'(?s)<nav class="site-nav".*?</nav>', client.get(url, headers=headers).text)
    links = re.findall(r'<a href="([^"]*)"[^>]*>([^<]*)', nav[0])
    return links[[url for url, _ in links].index("/topics/") + 1 :]


def test_the_settings_page_changes_every_page(owner, client, guest):
    post = make_post()
    client.get("/")
    fields = {"name": "茶馆", "registration": "invite", "footer": f"{ICP}<script>x</script>"}
    fields |= {"link_label": ["<b>Shop", "", "Hot"], "link_url": ["https://a.example", "", "/hot/"]}
    fields |= {"accent": "#C00", "custom_css": "a > b { top: 0 }", "language": "zh-hans"}
    boss = signed_in(owner)
    refused = boss.post("/settings/", fields | {"accent": "red;}", "logo": upload()})
    assert "Give a color" in refused.text and 'value="https://a.example"' in refused.text
    assert guest.get("site/").json()["name"] == "blogrec"

    icon = upload(picture((64, 64), "ICO", color="blue"), "favicon.ico")
    assert boss.post("/settings/", fields | {"logo": upload(), "favicon": icon}).status_code == 302
    site = guest.get("site/").json()
    assert (site["accent"], site["new_accounts_may_publish"]) == ("#cc0000", False)
    for url in ("/", post.get_absolute_url(), "/sign-in/", "/missing/"):
        page = client.get(url).text
        assert menu(client, url) == [("https://a.example", "&lt;b&gt;Shop"), ("/hot/", "Hot")]
        assert 'href="https://beian.miit.gov.cn/"' in page and "<script>x" not in page
        assert f'rel="icon" href="{site["favicon"]}"' in page and '<html lang="zh-hans"' in page
    assert '<html lang="en"' in client.get("/", headers={"Accept-Language": "fr, en-GB"}).text
    assert {client.get(site[name]).status_code for name in ("logo", "favicon")} == {200}
    styles = client.get(re.search(r"/site\.css\?v=\w+", page)[0]).text
    assert "--accent: #cc0000" in styles and styles.endswith("a > b { top: 0 }")
    assert "/site.css" not in boss.get("/settings/").text

    boss.post("/settings/", fields | {"remove_favicon": "on"})
    assert [client.get(site[name]).status_code for name in ("logo", "favicon")] == [200, 404]


def test_the_api_takes_a_footer_and_a_menu(owner, api, client):
    boss, links = api(owner), [{"label": "Mail", "url": "mailto:a@b.example"}]
    badge = boss.post("images/", {"file": upload()}, format="multipart").json()["url"]
    assert client.get(badge).status_code == 404
    saved = boss.patch("site/", {"footer": f"![]({badge}) {ICP}", "menu": links}).json()
    assert saved["menu"] == links and client.get(badge).status_code == 200
    bad_urls = ["javascript:alert(1)", "//a.example", "/\\a.example", "about", "/\t/a", ""]
    bad_menus = [[{"label": "A", "url": url}] for url in bad_urls]
    for bad in [*bad_menus, links * 13, [{"url": "/"}], "text", None]:
        assert list(boss.patch("site/", {"name": "No", "menu": bad}).json()) == ["menu"]
    assert boss.patch("site/", {"favicon": "/etc/passwd"}).status_code == 400
    assert boss.get("site/").json() == saved
    assert boss.patch("site/", {"menu": []}).json()["menu"] == menu(client) == []


def test_an_imported_about_page_is_linked_while_it_is_public(owner, api, client, tmp_path):
    make_post("About", is_page=True, slug="mine")
    assert menu(client) == []
    (tmp_path / "blog").mkdir()
    (tmp_path / "blog/me.md").write_text("---\ntitle: 关于我\nlayout: page\nslug: me\n---\n你好")
    command("import_posts", tmp_path / "blog")
    assert menu(client) == menu(signed_in(owner), "/me/") == [("/posts/me/", "About")]
    english = make_post("About us", author=owner, is_page=True)
    assert menu(client) == [("/posts/about-us/", "About")]
    assert menu(Client(), **{"Accept-Language": "zh-CN"}) == [("/posts/me/", "关于")]
    update_post(english, status="draft")
    assert menu(client) == [("/posts/me/", "About")]
    api(owner).patch("site/", {"menu": [{"label": "Who", "url": "/posts/me/"}]})
    assert menu(client) == [("/posts/me/", "Who")]
    api(owner).patch("site/", {"menu": []})
    update_post(Post.objects.get(slug="me"), status="private")
    assert menu(client) == []


def contrast(*colors):
    def light(color):
        values = [int(color[at : at + 2], 16) / 255 for at in (1, 3, 5)]
        linear = [v / 12.92 if v < 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in values]
        return 0.05 + sum(map(float.__mul__, (0.2126, 0.7152, 0.0722), linear))

    return max(map(light, colors)) / min(map(light, colors))


def test_any_accent_is_readable_in_light_and_dark(settings):
    assert contrast("#767676", "#ffffff") == pytest.approx(4.54, abs=0.01)
    tokens = (settings.CODE_ROOT / "blogrec/webkit/static/webkit/css/tokens.css").read_text()
    found = re.findall(r"--(?:page|surface|sunken): (#\w+)", tokens.replace("#fff;", "#ffffff;"))
    for number in range(0, 4096, 15):
        shades = re.findall(r"#\w{6}", accent_css("#" + "".join(2 * d for d in f"{number:03x}")))
        for (*inks, soft, on), grounds in ((shades[:4], found[:3]), (shades[4:], found[3:])):
            assert min(contrast(ink, g) for ink in inks for g in (soft, on, *grounds)) >= 4.5


def test_a_theme_overrides_templates_and_static_files_and_is_backed_up(settings, tmp_path):
    stable = {
        "webkit/base.html": "extra_head banner footer_links",
        "blog/lists/feed.html": "sidebar",
        "web/post.html": "before_text after_text",
    }
    files = {"theme/static/webkit/logo.svg": "own-logo"}
    for name, blocks in stable.items():
        filled = (f"{{% block {one} %}}theirs-{one}{{% endblock %}}" for one in blocks.split())
        files[f"theme/templates/{name}"] = f'{{% extends "{name}" %}}' + "".join(filled)
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
        assert is_backed_up((tmp_path / name).relative_to(tmp_path))
    ours = settings.TEMPLATES[0]
    assert ours["DIRS"] == [settings.THEME / "templates"]
    settings.TEMPLATES = [ours | {"DIRS": [tmp_path / "theme/templates"]}]
    for url, own in ((make_post().get_absolute_url(), "before_text after_text"), ("/", "sidebar")):
        shown = re.findall(r"theirs-(\w+)", Client().get(url).text)
        assert " ".join(shown) == f"extra_head banner {own} footer_links"
    found = subprocess.check_output(
        [sys.executable, "manage.py", "findstatic", "--first", "-v0", "webkit/logo.svg"],
        cwd=settings.CODE_ROOT,
        env={"BLOGREC_HOME": str(tmp_path)},
        text=True,
    )
    assert found.strip() == str(tmp_path / "theme/static/webkit/logo.svg")
