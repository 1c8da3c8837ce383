"""Seeded sites are built by the real Hugo, Hexo and Jekyll, and the import must agree with them."""

import json
import os
import random
import re
import shutil
import subprocess
from urllib.parse import quote, unquote

import pytest
import yaml
from bs4 import BeautifulSoup
from django.contrib.auth.models import AnonymousUser

from blogrec.blog.models import Post
from deploy.hadoop.host import cache_dir
from deploy.testing import conda

pytestmark = pytest.mark.generators
seeds = pytest.mark.parametrize("seed", range(int(os.environ.get("TEST_SEEDS", 6))))
MARK = re.compile(r"mark\d+x")
TITLES = ["Plain", "A Trip (Day 1)", "你好，世界", "C++ and Go", "Café"]
STEMS = ["note", "My_Post", "two words", "笔记", "v1.2"]
TEXTS = [
    "One line\nand another\n\nThen **bold** and `code`.",
    "- first\n  goes on\n- second\n\n> quoted\n> twice",
    "## Part\n\n```\ncd blog\nls\n```\n\n[A link](https://a.example/)",
]


class Blog(random.Random):
    def __init__(self, seed):
        super().__init__(seed)
        self.files = {}

    def some(self, chance, **choices):
        return {name: self.choice(one) for name, one in choices.items() if self.random() < chance}

    def stem(self):
        return f"{self.choice(STEMS)}-{len(self.files)}"

    def day(self):
        return f"20{self.randint(10, 23)}-{self.randint(1, 12):02}-{self.randint(1, 28):02}"

    def add(self, name, texts=(), **fields):
        number = len(self.files)
        fields = {"title": f"{self.choice(TITLES)} {number}", **fields}
        head = yaml.safe_dump(fields, allow_unicode=True)
        self.files[name] = f"---\n{head}---\nmark{number}x\n\n{self.choice([*TEXTS, *texts])}\n"


def words(html):
    """With a sign for each line break. A quotation's dash is the theme's to draw."""
    soup = BeautifulSoup(html, "lxml")
    for line_break in soup.find_all("br"):
        line_break.replace_with(" ¶ ")
    for block in soup.find_all(["p", "li", "footer", "cite", "pre", "h2"]):
        block.insert_before(" ")
    return re.findall(r"\w+|[¶{}]", soup.get_text())


@pytest.fixture(scope="module")
def hexo_modules():
    folder = cache_dir() / "hexo"
    if not (folder / "node_modules/.package-lock.json").exists():
        packages = ["hexo@7.3.0", "hexo-renderer-marked@6.3.0"]
        options = ["--prefix", folder, "--no-audit", "--no-fund", "--ignore-scripts"]
        subprocess.run(["npm", "install", *options, *packages], check=True)
    return folder / "node_modules"


@pytest.fixture
def compare(write, run, client, tmp_path):
    def compare(blog, *command, base="", modules=None, is_mirror=True):
        site = tmp_path / "site"
        for name, text in blog.files.items():
            write(f"site/{name}", text)
        shutil.copytree(site, built := tmp_path / "built")
        if modules:
            (built / "node_modules").symlink_to(modules)
        variables = os.environ | {"TZ": "UTC", "LANG": "C.UTF-8"}
        done = subprocess.run(command, cwd=built, env=variables, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        pages = {}
        for path in (built / "public").rglob("*.html"):
            if article := re.search(r"<article>(.*?mark\d+x.*)</article>", path.read_text(), re.S):
                url = f"{base}/{path.relative_to(built / 'public')}".removesuffix("index.html")
                pages[MARK.search(article[1])[0]] = url, article[1]
        run("import_posts", site, *["--mirror", f"https://old.example{base}"] * is_mirror)
        public = {MARK.search(p.body)[0]: p for p in Post.objects.visible_to(AnonymousUser())}
        named = {
            MARK.search(text)[0]: name for name, text in blog.files.items() if MARK.search(text)
        }
        assert 5 < len(pages) < len(named)
        assert {named[mark] for mark in public} == {named[mark] for mark in pages}
        for mark, (url, html) in pages.items():
            assert mark in client.get(quote(url), follow=True).text, (named[mark], url)
            if is_mirror:
                assert unquote(public[mark].original.url) == f"https://old.example{url}"
            assert words(public[mark].html) == words(html), named[mark]

    return compare


@seeds
def test_hugo(compare, seed):
    blog = Blog(seed)
    patterns = ["/:year/:month/:slug/", "/p/:sections/:contentbasename/", "/:2006/:Jan/:title"]
    permalinks = {
        "posts": blog.choice(patterns),
        "notes": "/n/:sections[1:]/:slugorcontentbasename",
    }
    config = {"baseURL": "https://old.example/", "ignoreFiles": [r"\.secret\.", "/old/"]}
    config |= blog.some(
        0.4,
        uglyURLs=[True],
        buildDrafts=[True],
        buildExpired=[True],
        removePathAccents=[True],
        markup=[{"goldmark": {"renderer": {"hardWraps": True}}}],
        frontmatter=[{"date": [":filename", ":default"]}, {"expiryDate": ["until"]}],
    )
    config["cascade"] = [{"build": {"render": "never"}, "target": {"path": "/posts/deep/**"}}]
    config["permalinks"] = blog.choice([permalinks, {"page": permalinks}])
    places = [("content", "")]
    if seed % 3:
        config |= {"defaultContentLanguage": "zh", "defaultContentLanguageInSubdir": seed > 2}
        languages = {
            "zh": {},
            "en": {"permalinks": {"posts": "/:day/:slug/"}},
            "fr": {"disabled": True},
        }
        config["languages"] = languages
        places = [("content", suffix) for suffix in ("", ".en", ".fr")]
        if seed % 3 == 2:
            places = [(f"content/{code}", "") for code in languages]
            for code, settings in languages.items():
                settings["contentDir"] = f"content/{code}"
    if seed % 2:
        for code, settings in config.pop("languages", {}).items():
            blog.files[f"config/_default/hugo.{code}.json"] = json.dumps(settings | {"weight": 1})
        blog.files["config/_default/permalinks.yaml"] = yaml.safe_dump(config.pop("permalinks"))
        blog.files["config/production/hugo.json"] = json.dumps({"cascade": config.pop("cascade")})
    blog.files["config/_default/hugo.json" if seed % 2 else "hugo.json"] = json.dumps(config)
    for layout in ("single", "list"):
        blog.files[f"layouts/_default/{layout}.html"] = "<article>{{ .Content }}</article>"
    for top, suffix in places:
        cascades = [{"draft": True}, [{"draft": True, "target": {"kind": "page"}}]]
        if blog.random() < 0.7:
            blog.add(f"{top}/wip/_index{suffix}.md", cascade=blog.choice(cascades))
        blog.add(f"{top}/notes/go/_index{suffix}.md", **blog.some(0.4, draft=[True]))
    for _ in range(30):
        folder = blog.choice(["posts"] * 3 + ["posts/deep", "posts/old", "notes/go", "wip", "."])
        stem = blog.choice(["", "", "_", f"{blog.day()}-"]) + blog.stem()
        stem += blog.choice(["", "", "", "/index", "/index", ".secret"])
        for top, suffix in blog.sample(places, blog.randint(1, len(places))):
            fields = blog.some(
                0.07,
                draft=[True, False],
                published=["2150-01-01"],
                publishDate=["2150-01-01", "2001-01-01"],
                unpublishdate=["2002-01-01"],
                until=["2002-01-01"],
                build=[{"render": "link"}, {"list": "never"}],
                slug=[f"chosen-{len(blog.files)}"],
                url=[f"/own/{len(blog.files)}/", f"own/{len(blog.files)}.html"],
            )
            texts = ["{{< highlight sh >}}\nls -l\n{{< /highlight >}}", "`{{</* note */>}}`"]
            date = blog.day() + blog.choice(["", "T23:30:00-08:00"])
            blog.add(f"{top}/{folder}/{stem}{suffix}.md", texts, date=date, **fields)
            if stem.endswith("index"):
                blog.add(f"{top}/{folder}/{stem.removesuffix('index')}part{suffix}.md")
    compare(blog, conda.install("hugo", "hugo=0.162"))


def test_hugo_spells_signs_in_addresses(compare):
    blog = Blog(0)
    patterns = {"t": "/t/:title/", "s": "/s/:slug", "f": "/f/:contentbasename/"}
    blog.files["hugo.json"] = json.dumps(
        {"baseURL": "https://old.example/", "permalinks": patterns}
    )
    blog.files["layouts/_default/single.html"] = "<article>{{ .Content }}</article>"
    blog.add("content/t/draft.md", draft=True)
    for text in ["a+b C++ x", "a - b -- c  d & e", "C# a@b x~y", "Why… f(x)?", "100%: 你好，世界"]:
        blog.add(f"content/t/{blog.stem()}.md", title=text)
        for folder in ("s", "plain"):
            blog.add(f"content/{folder}/{blog.stem()}.md", slug=text)
        for folder in ("f", "files"):
            blog.add(f"content/{folder}/{text}.md")
    compare(blog, conda.install("hugo", "hugo=0.162"))


@seeds
def test_hexo(compare, hexo_modules, seed):
    blog = Blog(seed)
    config = {"url": "https://old.example", "theme": "plain", "future": False}
    config |= {"skip_render": ["_posts/raw/**", "demo/*"], "exclude": ["**/*.old.md"]}
    config |= {"syntax_highlighter": "", "category_map": {"技术": "tech"}}
    config |= blog.some(
        0.5,
        permalink=[":category/:name.html", ":year/:i_month/:post_title/", "p/:hash/", ":k/:title/"],
        new_post_name=[":year-:month-:day-:title.md"],
        marked=[{"breaks": False}],
        render_drafts=[True],
        post_asset_folder=[True],
        source_dir=["text"],
    )
    config["permalink_defaults"] = {"k": "any"}
    source = config.get("source_dir", "source")
    package = {"hexo": {"version": "7"}, "dependencies": {"hexo-renderer-marked": "*"}}
    blog.files = {"_config.yml": yaml.safe_dump(config), "package.json": json.dumps(package)}
    blog.files["themes/plain/layout/post.njk"] = "<article>{{ page.content | safe }}</article>"
    blog.files["themes/plain/layout/page.njk"] = blog.files["themes/plain/layout/post.njk"]
    texts = [
        "{% blockquote Lu Xun, Weeds %}\nWords\nand more\n{% endblockquote %}",
        "{% raw %}{{ kept }}{% endraw %} {# a note #} shown",
        "{% pullquote left %}\nPulled\n{% endpullquote %}",
    ]
    for _ in range(40):
        folder = blog.choice(
            ["_posts"] * 5 + ["_posts/a", "_posts/_b", "_posts/raw", "_drafts", "demo", "me"]
        )
        stem = blog.choice(["", "", "", "_", f"{blog.day()}-"]) + blog.stem()
        fields = blog.some(0.15, published=[False], slug=["ignored"], k=["own"])
        fields |= blog.some(0.1, permalink=[f"own/{len(blog.files)}/"])
        fields |= blog.some(0.6, categories=["技术", ["Life", "技术"], [["A", "B"], ["C"]]])
        if not folder.startswith("_"):
            fields.pop("published", None)
        date = "2150-01-01" if folder == "_posts" and blog.random() < 0.1 else blog.day()
        name = f"{source}/{folder}/{stem}{blog.choice(['.md'] * 6 + ['.old.md', '.markdown'])}"
        blog.add(name, texts, date=f"{date} 23:30:00", **fields)
    compare(blog, hexo_modules / ".bin/hexo", "generate", "--bail", modules=hexo_modules)


@seeds
def test_jekyll(compare, seed):
    blog = Blog(seed)
    config = {"url": "https://old.example", "exclude": ["notes", "_posts/old", "*.tmp.md"]}
    config |= {"motto": "Keep going", "collections": {"docs": {"output": True}, "parts": {}}}
    config |= blog.some(
        0.5,
        permalink=["pretty", "ordinal", "none", "/:short_year/:i_month/:slug:output_ext"],
        timezone=["Asia/Shanghai", "America/Los_Angeles"],
        kramdown=[{"hard_wrap": True}],
        baseurl=["/blog"],
    )
    config["defaults"] = [
        {"scope": {"path": "_posts/wip/ready"}, "values": {"published": True}},
        {"scope": {"path": "_posts/wip"}, "values": {"published": False}},
        {"scope": {"path": "news", "type": "posts"}, "values": {"permalink": "/n/:day/:title/"}},
        {"scope": {"path": ""}, "values": {"layout": "plain", "mood": "calm"}},
    ]
    blog.files = {"_config.yml": yaml.safe_dump(config), "_data/crew.yml": "[Ann, Bo]"}
    blog.files["_layouts/plain.html"] = "<article>{{ content }}</article>"
    texts = [
        "{% highlight html %}{% raw %}\n<p>{{ user }}</p>\n{% endraw %}{% endhighlight %}",
        "1. step\n\n   {% highlight sh %}\n   ls\n   {% endhighlight %}\n\n2. next",
        "{{ page.title | upcase }}: {{ site.motto }}, {{ page.mood }} {{ page.none }}",
        "{% for one in site.data.crew %}{{ one }} {% endfor %}{% if page.no %}secret{% endif %}",
        '{% comment %}secret{% endcomment %}<div markdown="1">\n**Bold** text\n</div>',
    ]
    folders = ["_posts"] * 4 + [
        "news/_posts",
        "Tech/_posts",
        "_drafts",
        "notes",
        "me",
        "_docs",
        "_parts",
    ]
    folders += [f"_posts/{name}" for name in ("old", "wip", "wip/ready", "_b", "a/_b")]
    for _ in range(50):
        folder = blog.choice(folders)
        start = blog.choice([f"{blog.day()}-"] * 6 + ["", f"_{blog.day()}-"])
        fields = blog.some(0.12, published=[False], slug=[f"Chosen {len(blog.files)}"])
        fields |= blog.some(0.1, permalink=[f"/own/{len(blog.files)}/"])
        if "_posts" in folder:
            times = ["2150-01-01", f"{blog.day()} 23:30:00 -0800", f"{blog.day()} 20:00:00"]
            fields |= blog.some(0.4, date=times, categories=["a b", ["技术"]])
        name = f"{folder}/{start}{blog.stem()}{blog.choice(['.md'] * 6 + ['.tmp.md', '.markdown'])}"
        blog.add(name, texts, **fields)
    compare(
        blog, "jekyll", "build", "-d", "public", base=config.get("baseurl", ""), is_mirror=False
    )
