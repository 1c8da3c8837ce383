import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from blogrec.blog.models import Post
from tests.factories import make_post, make_user
from tests.pages import titles

CODE = "```python\n" + "# this is the value that we return to the caller\n" * 50 + "```\n"
CHINESE_CODE = (
    "```python\n" + "".join(f"x = {n}  # 这是我们的注释，不是正文。\n" for n in range(50)) + "```\n"
)
PARTS = ["disk", "cache", "queue", "socket", "index", "proxy", "broker", "router", "kernel", "pool"]
PAIRS = [(one, other) for one in PARTS for other in PARTS]
LOG = "\n".join(f"2024-01-02 10:00:01 the {a} was not able to talk to the {b}" for a, b in PAIRS)
TRACE = "\n".join(f"at com.example.{a}.{b}(Main.java:10)" for a, b in PAIRS)
TERMS = "\n".join(f"- {a} {b}" for a, b in PAIRS)
LINKS = "\n".join(f"- [What is the {a} for?](https://example.org/{a})" for a in PARTS)
POEM = "床前明月光，疑是地上霜。举头望明月，低头思故乡。"

CHINESE = {
    "code": ("Quick sort", f"下面是实现。\n\n{CODE}"),
    "inline code": ("Flags", "用 `--do not use the cache if it is old` 就可以了。"),
    "formulas": ("CF1 Trees", "答案是 " + r"$\text{the sum of all of the parts} + x$ " * 30 + "。"),
    "log": ("Kafka", f"今天服务又挂了，日志如下：\n\n{LOG}"),
    "trace": ("NPE", f"启动的时候报了这个错：\n\n{TRACE}"),
    "terms": ("常用术语", f"这些是我常用的词：\n\n{TERMS}"),
    "mixed": ("Spring Boot", "用 Spring Cloud Gateway 和 Redis Cluster 做 rate limit 的 demo。"),
    "links": ("Weekly 12", f"这周读了几篇文章，都很值得推荐给大家。\n\n{LINKS}"),
    "address": ("Link", "见这里 https://example.org/this/is/the-way-to-the-top-of-the-hill"),
    "title alone": ("新年好", "![the view from the top of the hill](https://example.org/a.png)"),
    "English title": ("Hello to my first blog", "新的开始，新的路线"),
    "quotation": (
        "读书笔记",
        "这句话说得很好。\n\n> " + "It was the best of times, and the worst. " * 4,
    ),
    "traditional": ("Notes", "這是我們的第一篇文章。"),
}
ENGLISH = {
    "code": ("Sorting", f"Here is how it works.\n\n{CHINESE_CODE}"),
    "quotation": ("A poem", f"This is the one that I love most.\n\n> {POEM}"),
    "bare quotation": (
        "Li Bai",
        f"Every child in China learns this poem, and most of them never forget it:\n\n{POEM}\n\n"
        "It is about a traveler who sees the moon and thinks of home.",
    ),
    "word in title": (
        "Why 加油 is hard to translate",
        "It means “add oil”, but nobody hears that.",
    ),
    "name in title": ("Visiting 北京", "We went in May, and it was the best trip of the year."),
    "vocabulary": (
        "Food words",
        "These are the words that I learned this week.\n\n- 米饭 rice\n- 面条 noodles",
    ),
    "terse": ("Shopping", "milk, eggs, bread, 豆腐"),
    "markup": (
        "Photo",
        f'<p title="{POEM} > {POEM}">A view.</p><!-- {POEM} -->\n\n![{POEM}](/a.png)',
    ),
    "address": ("Source", "See https://zh.wikipedia.org/wiki/中华人民共和国的历史和地理"),
    "no words": ("2024", ""),
}


@pytest.mark.parametrize(
    ("title", "body", "language"),
    [
        pytest.param(*post, language, id=f"{language} {name}")
        for language, posts in [("zh-hans", CHINESE), ("en", ENGLISH)]
        for name, post in posts.items()
    ],
)
def test_the_prose_decides(db, client, title, body, language):
    post = make_post(title, body=body, author=make_user(is_trusted=True))
    assert client.get(f"/api/v1/posts/{post.pk}/").json()["language"] == language


@pytest.mark.django_db(transaction=True)
def test_upgrading_detects_again_and_changes_nothing_else(client):
    for number in range(205):
        make_post(f"Post {number}")
    sorting = make_post("排序", body=f"下面是实现。\n\n{CODE}")
    Post.objects.filter(pk=sorting.pk).update(language="en")
    Post.objects.filter(title="Post 3").update(language="zh-hans")
    stamps = list(Post.objects.order_by("pk").values_list("updated_at", "revision"))
    assert titles(client.get("/?language=zh-hans")) == ["Post 3"]
    assert 'lang="en"><a href="/posts/%E6%8E%92' in client.get("/").text

    executor = MigrationExecutor(connection)
    executor.migrate([("blog", "0005_lists")])
    MigrationExecutor(connection).migrate(executor.loader.graph.leaf_nodes())

    assert titles(client.get("/?language=zh-hans")) == ["排序"]
    assert 'lang="zh-hans"><a href="/posts/%E6%8E%92' in client.get("/").text
    assert list(Post.objects.order_by("pk").values_list("updated_at", "revision")) == stamps
