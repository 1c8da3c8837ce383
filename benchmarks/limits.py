"""The costliest limits of docs/limits.md, at their size and just past it.

python -m benchmarks.limits [PART_OF_A_NAME ...]

Each try is a process with its own copy of an empty SQLite site, capped at 2 GiB of data and two
minutes of CPU. Fails unless the first size is accepted, and the second refused within 10 s of CPU.
"""

import io
import json
import os
import resource
import shutil
import signal
import sys
import traceback
import zipfile
from collections.abc import Callable, Mapping
from contextlib import redirect_stderr, redirect_stdout
from datetime import date, timedelta
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import django
from django.core.management import CommandError, call_command
from PIL import Image

from benchmarks.measure import scratch_site

MIB = 2**20
_MOST_DATA, _MOST_CPU_SECONDS, _MOST_SECONDS, _CPU_SECONDS_TO_REFUSE = 2048 * MIB, 120, 900, 10
_PROSE = "服务器保存**每一篇**文章，并把它推荐给读者。Readers get `posts` in [order](/hot/).\n\n"
_ACCEPTED, _REFUSED, _FAILED = range(3)
_OUTCOMES = ["accepted", "refused", "FAILED"]


class Limit(NamedTuple):
    name: str
    size: int
    # Gives the input of a size, and may store what it needs.
    make: Callable[[int], bytes]
    # Gives the answer's status.
    send: Callable[[Any, bytes], int]


def prose(length: int) -> str:
    return (_PROSE * (length // len(_PROSE) + 1))[: length - 1] + "。"


def as_json(**values: object) -> bytes:
    return json.dumps(values, ensure_ascii=False).encode()


def posted(route: str, kind: str = "application/json") -> Callable[[Any, bytes], int]:
    return lambda client, body: client.post(route, body, kind).status_code


def uploaded(route: str, name: str) -> Callable[[Any, bytes], int]:
    def send(client: Any, content: bytes) -> int:
        file = io.BytesIO(content)
        file.name = name
        return client.post(route, {"file": file}).status_code

    return send


def asked(route: str) -> Callable[[Any, bytes], int]:
    return lambda client, query: client.get(route, json.loads(query)).status_code


def imported_by(command: str) -> Callable[[Any, bytes], int]:
    def send(_client: Any, _content: bytes) -> int:
        file = Path(os.environ["BLOGREC_HOME"], "input")
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            try:
                call_command(command, file)
            except CommandError:
                return 400
        return 200

    return send


def encoded(first: Image.Image, kind: str, **options: Any) -> bytes:
    first.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def still(kind: str, mode: str, height: int) -> bytes:
    return encoded(Image.radial_gradient("L").resize((8000, height)).convert(mode), kind)


def animation(side: int, frames: int) -> bytes:
    first, *rest = (Image.new("L", (side, side), number % 250) for number in range(frames))
    return encoded(first, "GIF", save_all=True, append_images=rest)


def noise(size: int) -> bytes:
    image = Image.frombytes("RGB", (2000, 3400), os.urandom(2000 * 3400 * 3))
    return encoded(image, "PNG", compress_level=0).ljust(size, b"\0")


def subscribers(size: int) -> bytes:
    lines = "".join(f"reader{n:07}@example.org,读者\n" for n in range(size // 33 - 1))
    return f"email,name\n{lines}".encode().ljust(size, b"\n")


def events(rows: int) -> bytes:
    lines = (f"读者{n},first,like,2025-06-01T08:00:00Z\n" for n in range(rows))
    return ("user,post,event,time\n" + "".join(lines)).encode()


def zipped(files: Mapping[str, str | bytes]) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def many_files(files: int) -> bytes:
    others = {f"图片/{n}.txt": "" for n in range(files - 1)}
    return zipped({"post.md": "# 你好", **others})


def packed(size: int) -> bytes:
    return zipped({"post.md": "# hi", "zeros.bin": bytes(size - 4)})


def front_matter(size: int) -> bytes:
    lines = "".join(f"键{n:07}: [a, b]\n" for n in range(size // 19 - 3))
    return f"---\ntitle: a\n{lines}---\n正文".encode().ljust(size, b"\n")


def wordpress(depth: int) -> bytes:
    html = ("<blockquote>" * depth + "引文" + "</blockquote>" * depth) * 20
    return (
        '<rss xmlns:wp="http://wordpress.org/export/1.2/" xmlns:content="c"><channel><item>'
        "<title>深</title><wp:post_id>1</wp:post_id><wp:post_type>post</wp:post_type>"
        f"<content:encoded><![CDATA[{html}]]></content:encoded></item></channel></rss>"
    ).encode()


def json_line(length: int) -> bytes:
    bare = len(as_json(id="a", title="长", text="文", other="").decode())
    return as_json(id="a", title="长", text="文", other="字" * (length - bare))


def phone_models(names: int) -> bytes:
    """One of the names is the system's."""
    return "".join(f"{n},2022-03-14,13900000042,小米 {n},安卓\n" for n in range(names - 1)).encode()


def last_comment(comments: int) -> bytes:
    """Each replies to the one before."""
    from blogrec.blog.models import Post
    from blogrec.comments.actions import add_comment
    from blogrec.comments.models import Comment
    from blogrec.core.bulk import insert_rows

    post = Post.objects.get()
    assert post.author
    first = add_comment(post.author, post, "沙发")
    rows = ((number,) for number in range(first.pk, first.pk + comments - 2))
    shared = {"post": post, "author": post.author, "body": "回复", "html": "<p>回复</p>"}
    insert_rows(Comment, ["parent"], rows, shared)
    return as_json(body="最后", parent=first.pk + comments - 2)


def commented(client: Any, body: bytes) -> int:
    status = posted("/api/v1/posts/1/comments/")(client, body)
    return max(status, client.get("/posts/first/").status_code)


def rewritten(client: Any, body: bytes) -> int:
    """Then shown, and compared with its earlier version."""
    posted("/api/v1/posts/")(client, as_json(title="Long", body=prose(500_000)[::-1]))
    if (status := client.patch("/api/v1/posts/2/", body, "application/json").status_code) > 299:
        return status
    pages = ["/posts/long/", "/api/v1/posts/2/revisions/1/compare/"]
    return max(client.get(page).status_code for page in pages)


def nested(depth: int) -> bytes:
    return b'{"title": "a", "other": ' + b"[" * (depth - 1) + b"]" * (depth - 1) + b"}"


def graph(days: int) -> bytes:
    first = date(2015, 1, 1)
    return as_json(by="day", to=str(first + timedelta(days - 1)), **{"from": str(first)})


def hit(size: int) -> bytes:
    return b"url=http://localhost/&visitor=a&title=%E4%B8%AD".ljust(size, b"a")


_POSTS, _IMAGE = posted("/api/v1/posts/"), uploaded("/api/v1/images/", "image")
_imported = partial(uploaded, "/api/v1/import/")
LIMITS = [
    Limit("Subscribers' CSV", 20 * MIB, subscribers, uploaded("/api/v1/subscribers/import/", "a")),
    Limit("Markdown file", 4 * MIB, front_matter, _imported("post.md")),
    Limit("Files in a zip", 200_000, many_files, _imported("blog.zip")),
    Limit("Unpacked zip", 64 * MIB, packed, _imported("blog.zip")),
    Limit("WordPress HTML's depth", 150, wordpress, _imported("export.xml")),
    Limit("Line of JSON Lines", 4_000_000, json_line, _imported("posts.jsonl")),
    Limit("Names in a phone log", 100_000, phone_models, imported_by("import_phone_log")),
    Limit("Height of a PNG 8,000 wide", 8000, partial(still, "PNG", "RGBA"), _IMAGE),
    Limit("Height of a JPEG 8,000 wide", 8000, partial(still, "JPEG", "RGB"), _IMAGE),
    Limit("Frames of 250 by 250", 1000, partial(animation, 250), _IMAGE),
    Limit("Frames of 2,000 by 2,000", 16, partial(animation, 2000), _IMAGE),
    Limit("Image's bytes", 20 * MIB, noise, _IMAGE),
    Limit("Post's body", 500_000, lambda n: as_json(title="长", body=prose(n)), _POSTS),
    Limit("Edited body", 500_000, lambda n: as_json(body=prose(n)), rewritten),
    Limit("Tags", 100, lambda n: as_json(title="a", tags=[f"签{k}" for k in range(n)]), _POSTS),
    Limit("Request's body", 5 * MIB, lambda n: as_json(title="空").ljust(n), _POSTS),
    Limit("JSON's depth", 20, nested, _POSTS),
    Limit("Comment's body", 20_000, lambda n: as_json(body=prose(n)), commented),
    Limit("Comments under a post", 10_000, last_comment, commented),
    Limit("Batch of events", 10_000, events, posted("/api/v1/events/", "text/csv")),
    Limit("Query", 1000, lambda n: as_json(q=prose(n)), asked("/api/v1/search/")),
    Limit("Points in a graph", 2000, graph, asked("/api/v1/metrics/")),
    Limit("Tracker hit", 32 * 1024, hit, posted("/track/", "application/x-www-form-urlencoded")),
]


def capped(work: Callable[[], int]) -> tuple[int, resource.struct_rusage]:
    if not (child := os.fork()):
        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_DATA, _MOST_DATA))
        resource.setrlimit(resource.RLIMIT_CPU, (_MOST_CPU_SECONDS, _MOST_CPU_SECONDS))
        signal.alarm(_MOST_SECONDS)
        try:
            os._exit(work())
        except BaseException:
            traceback.print_exc()
            os._exit(_FAILED)
    _, status, used = os.wait4(child, 0)
    code = os.waitstatus_to_exitcode(status)
    return code if code in (_ACCEPTED, _REFUSED) else _FAILED, used


def holds(limit: Limit, home: Path, client: Any) -> bool:
    from django.db import connection

    def make() -> int:
        (home / "input").write_bytes(limit.make(size))
        connection.close()
        return _ACCEPTED

    def send() -> int:
        status = limit.send(client, (home / "input").read_bytes())
        return _ACCEPTED if status < 300 else _REFUSED if status in (400, 413, 414) else _FAILED

    results, is_right = [], True
    for size, expected in zip(count(limit.size), (_ACCEPTED, _REFUSED)):
        for file in home.glob("blogrec.sqlite3*"):
            file.unlink()
        shutil.copy(home / "empty", home / "blogrec.sqlite3")
        assert capped(make)[0] == _ACCEPTED
        outcome, used = capped(send)
        seconds = used.ru_utime + used.ru_stime
        is_right &= outcome == expected
        is_right &= outcome == _ACCEPTED or seconds < _CPU_SECONDS_TO_REFUSE
        results.append(f"{size:,} {_OUTCOMES[outcome]}, {seconds:.1f} s, {used.ru_maxrss >> 10} MB")
    print(f"{limit.name}: {'; '.join(results)}{'' if is_right else '  <- WRONG'}", flush=True)
    return is_right


def main(home: Path, words: list[str]) -> None:
    os.environ["BLOGREC_RATE_LIMITS"] = "false"
    django.setup()
    from django.db import connection
    from django.test import Client

    from blogrec.accounts.actions import issue_token
    from blogrec.accounts.models import User
    from blogrec.blog.actions import create_post
    from blogrec.blog.models import Post

    owner = User.objects.create_superuser("owner")
    create_post(owner, title="First", body=prose(200), status="published")
    Post.objects.update(key="first")
    client = Client(headers={"Host": "localhost", "Authorization": f"Token {issue_token(owner)}"})
    # Loads the routes, so that no try pays for it.
    client.get("/api/v1/me/")
    connection.close()
    shutil.copy(home / "blogrec.sqlite3", home / "empty")
    chosen = [one for one in LIMITS if any(word in one.name for word in words or [""])]
    if wrong := [one.name for one in chosen if not holds(one, home, client)]:
        sys.exit(f"Wrong: {', '.join(wrong)}")


if __name__ == "__main__":
    os.environ.pop("DATABASE_URL", None)
    with scratch_site() as folder:
        main(folder, sys.argv[1:])
