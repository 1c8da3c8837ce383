"""import_posts beside only rendering: python -m benchmarks.import_posts [--posts N] [--blog DIR]

The posts are the demo's, or those of a Markdown folder, repeated. The peer has their text in
memory, and only its rendering is timed; the import is timed as a whole process.
"""

import argparse
import html
import time
import tomllib
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

import django
from markdown_it import MarkdownIt

from benchmarks.measure import ROOT, Cost, blogrec, report, scratch_site

MEMORY_LIMIT_MB = 1024


def sample_texts(blog: Path | None) -> list[str]:
    from blogrec.transfer.markdown.front_matter import split

    if blog:
        return [split(path.read_text("utf-8"))[1] for path in sorted(blog.rglob("*.md"))]
    topics = sorted((ROOT / "blogrec/web/demo/posts").glob("*.toml"))
    return [
        post["text"] for path in topics for post in tomllib.loads(path.read_text("utf-8"))["posts"]
    ]


def write_markdown(home: Path, texts: list[str]) -> Path:
    folder = home / "blog/source/_posts"
    folder.mkdir(parents=True)
    for n, text in enumerate(texts):
        (folder / f"post-{n}.md").write_text(
            f"---\ntitle: 文章 {n}\ndate: 2020-01-{n % 28 + 1:02} 10:00:00\nauthor: user{n % 50}\n"
            f"categories: [topic{n % 20}]\ntags: [标签{n % 500}, tag{n % 37}]\n---\n{text}",
            "utf-8",
        )
    return home / "blog"


def write_wordpress(home: Path, texts: list[str]) -> Path:
    contents = {text: html.escape(MarkdownIt("gfm-like").render(text)) for text in set(texts)}
    with (home / "export.xml").open("w", encoding="utf-8") as file:
        file.write('<rss xmlns:wp="http://wordpress.org/export/1.2/" xmlns:content="c"><channel>')
        file.writelines(
            f"<item><title>文章 {n}</title><link>/old/{n}</link><wp:post_id>{n}</wp:post_id>"
            f"<wp:status>publish</wp:status><wp:post_type>post</wp:post_type>"
            f"<content:encoded>{contents[text]}</content:encoded></item>\n"
            for n, text in enumerate(texts)
        )
        file.write("</channel></rss>")
    return home / "export.xml"


def import_cost(write: Callable[[Path, list[str]], Path], texts: list[str]) -> Cost:
    with scratch_site() as home:
        return blogrec("import_posts", write(home, texts))


def rendering_seconds(texts: list[str]) -> float:
    from blogrec.core.markdown import render

    started = time.perf_counter()
    for text in texts:
        render(text)
    return time.perf_counter() - started


def main(posts: int, blog: Path | None, wordpress: bool) -> None:
    with scratch_site():
        django.setup()
        texts = list(islice(cycle(sample_texts(blog)), posts))
        write = write_wordpress if wordpress else write_markdown
        tenth = import_cost(write, texts[: posts // 10])
        # Before and after, since a shared machine's speed drifts.
        before, whole = rendering_seconds(texts), import_cost(write, texts)
        rendering = (before + rendering_seconds(texts)) / 2
    print(f"{posts // 10:,} posts: {tenth}\n{posts:,} posts: {whole}")
    report("time", whole.seconds, rendering, 2)
    report("ten times the posts", whole.seconds, tenth.seconds, 11)
    report("memory", whole.peak_mb, MEMORY_LIMIT_MB, 1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=10_000)
    parser.add_argument("--blog", type=Path, help="a folder of Markdown to take the texts from")
    parser.add_argument(
        "--wordpress", action="store_true", help="import them as a WordPress export"
    )
    main(**vars(parser.parse_args()))
