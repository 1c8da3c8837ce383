"""Digests to a local SMTP server, beside a bare smtplib loop: python -m benchmarks.digests"""

import argparse
import multiprocessing
import os
import random
import smtplib
import socket
import statistics
import subprocess
import sys
import threading
import time
from collections import Counter
from datetime import timedelta
from itertools import cycle
from pathlib import Path
from typing import Any

import django
from aiosmtpd.controller import Controller

from benchmarks.measure import ROOT, blogrec, scratch_site

POSTS, NEW_POSTS, READS = 500, 30, 10


class Sink:
    """Notes each recipient in a file, and keeps one mail as a sample."""

    def __init__(self, home: Path) -> None:
        self._log, self._sample = (home / "received").open("a", 1), home / "sample"

    async def handle_DATA(self, _server: Any, _session: Any, envelope: Any) -> str:
        print(*envelope.rcpt_tos, file=self._log)
        if not self._sample.exists():
            self._sample.write_bytes(envelope.content)
        return "250 OK"


def serve(home: Path, port: int) -> None:
    Controller(Sink(home), "127.0.0.1", port, server_hostname="localhost").start()
    threading.Event().wait()


def fill(subscribers: int, accounts: int) -> None:
    from django.utils import timezone

    from blogrec.accounts.models import User
    from blogrec.behavior.models import Event, Kind
    from blogrec.blog.actions import create_post
    from blogrec.subscriptions.models import WEEK, Subscriber

    chance, now = random.Random(1), timezone.now()
    english = [f"word{n}" for n in range(2000)]
    chinese = [chr(0x4E00 + 7 * n) + "文章数据网络"[n % 6] for n in range(2000)]
    authors = [User.objects.create(username=f"author{n}") for n in range(20)]
    posts = [
        create_post(
            chance.choice(authors),
            title=" ".join(chance.choices(words, k=5)),
            body=" ".join(chance.choices(words, k=200)),
            status="published",
            published_at=now - timedelta(days=1 if n < NEW_POSTS else 40, hours=n),
        )
        for n, words in zip(range(POSTS), cycle([english, chinese]))
    ]
    emails = [f"reader{n}@example.org" for n in range(subscribers)]
    User.objects.bulk_create(User(username=email, email=email) for email in emails[:accounts])
    ids = dict(User.objects.exclude(email="").values_list("email", "pk"))
    Event.objects.bulk_create(
        Event(user_id=user, post=post, kind=Kind.VIEW, time=int(now.timestamp()))
        for user in ids.values()
        for post in chance.sample(posts, READS)
    )
    Subscriber.objects.bulk_create(
        Subscriber(email=email, user_id=ids.get(email), next_digest_at=now + WEEK)
        for email in emails
    )
    blogrec("run_job", "recommend")


def start_over(home: Path) -> None:
    """Make every digest due, as if none had been sent."""
    from django.utils import timezone

    from blogrec.subscriptions.models import Letter, Subscriber

    Letter.objects.all().delete()
    Subscriber.objects.update(last_digest_at=None, last_post_id=0, next_digest_at=timezone.now())
    (home / "received").write_text("")


def bare_loop(port: int, sample: bytes, count: int) -> float:
    started = time.perf_counter()
    with smtplib.SMTP("127.0.0.1", port) as line:
        for n in range(count):
            line.sendmail("site@example.org", f"reader{n}@example.org", sample)
    return time.perf_counter() - started


def waits() -> str:
    """Of the 5-second task and of a password mail, in the process that sends the digests."""
    from blogrec.mail import outbox
    from blogrec.mail.models import Mail
    from worker.tasks import tick

    ticks, mails = [], []
    for _ in range(15):
        started = time.perf_counter()
        tick()
        ticks.append(time.perf_counter() - started)
        mail = outbox.post(None, Mail.Purpose.PASSWORD, "lost@example.org", "Password", ["Link"])
        outbox.send_soon()
        while not (sent_at := Mail.objects.get(pk=mail.pk).sent_at):
            time.sleep(0.05)
        mails.append((sent_at - mail.created_at).total_seconds())
        time.sleep(0.2)
    return ", ".join(
        f"{name} {1000 * statistics.median(times):.0f} ms (worst {1000 * max(times[1:]):.0f})"
        for name, times in {"task": ticks, "password mail": mails}.items()
    )


def with_kills(home: Path, count: int, kills: int = 3) -> str:
    received, command = home / "received", [sys.executable, "manage.py", "send_digests"]
    for turn in range(1, kills + 1):
        with subprocess.Popen(command, cwd=ROOT) as sender:
            while sender.poll() is None and received.read_text().count("\n") < turn * count / 10:
                time.sleep(0.2)
            sender.kill()
    blogrec("send_digests")
    copies = Counter(received.read_text().split())
    return f"{kills} kills: {count - len(copies)} lost, {copies.total() - len(copies)} repeated"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--subscribers", type=int, default=10_000)
    parser.add_argument("--accounts", type=int, default=1000, help="how many of them have one")
    parser.add_argument("--faults", action="store_true", help="measure kills and waits instead")
    options = parser.parse_args()
    count = options.subscribers
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    smtp = {"HOST": "127.0.0.1", "PORT": str(port), "SECURITY": "none", "USER": "", "PASSWORD": ""}
    os.environ |= {f"BLOGREC_SMTP_{name}": value for name, value in smtp.items()}
    with scratch_site() as home:
        multiprocessing.Process(target=serve, args=(home, port), daemon=True).start()
        django.setup()
        fill(count, options.accounts)
        if options.faults:
            idle = waits()
            start_over(home)
            print(with_kills(home, count))
            start_over(home)
            print(f"idle: {idle}\nwhile sending: {waits()}")
            print("digests sent meanwhile:", (home / "received").read_text().count("reader"))
            # Waits for the thread, which needs the home.
            blogrec("send_digests")
            return
        cost = blogrec("send_digests", "--now")
        sent = len((home / "received").read_text().split())
        bare = bare_loop(port, (home / "sample").read_bytes(), sent)
        print(f"{sent} digests: {cost}, {sent / cost.seconds:.0f} a second")
        print(f"bare smtplib loop: {bare:.1f} s, {sent / bare:.0f} a second")


if __name__ == "__main__":
    main()
