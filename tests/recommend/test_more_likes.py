"""More likes never lower a post's rank."""

import random
from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from blogrec.core.models import Run
from hadoop.ranking.signals import FEATURES
from tests.factories import like, make_post, make_user, read
from tests.pages import signed_in
from tests.recommend.blog import WORDS, write_blog
from tests.recommend.lists import run, suggested

pytestmark = pytest.mark.django_db
BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"


def busy_site(chance):
    """Readers go for the newest posts of their subject, which teaches tuning to shun old hits."""
    posts, start = {"go": [], "bread": []}, timezone.now() - timedelta(days=8)
    fans = {make_user(f"fan{n}"): list(posts)[n % 2] for n in range(12)}
    for day in range(7):
        with time_machine.travel(start + timedelta(days=day)):
            for fan, subject in fans.items():
                if recent := posts[subject][-3:]:
                    read(fan, *chance.sample(recent, 2))
                    like(fan, chance.choice(recent))
            for subject in [*posts] * 2:
                body = " ".join(chance.sample(WORDS[subject].split(), 6))
                author = make_user(f"{subject}-writer-{len(posts[subject])}")
                posts[subject].append(make_post(subject, author=author, body=body))
    return [*posts["go"], *posts["bread"]], list(fans)


def flood(post, guests, first=0):
    for number in range(first, first + guests):
        guest = Client(REMOTE_ADDR=f"203.0.113.{number}", headers={"user-agent": BROWSER})
        guest.get(post.get_absolute_url())
        guest.post(f"/api/v1/posts/{post.pk}/like/")
    post.refresh_from_db()
    assert post.like_count >= guests <= post.reader_count


def places(readers):
    return {
        (reader, row["id"]): place
        for reader, client in enumerate(readers)
        for place, row in enumerate(suggested(client, page_size=100))
    }


def tuning():
    return Run.objects.filter(job="recommend").first().details["tuning"]


def test_a_flood_of_guests_only_lifts_a_post():
    chance = random.Random(0)
    posts, fans = busy_site(chance)
    readers = [signed_in(user) for user in (*fans[:6], make_user("newcomer"))]
    run()
    before, learned, lifted = places(readers), tuning(), 0
    assert learned["tuned"]
    for turn, post in enumerate(chance.sample(posts, 2)):
        flood(post, chance.randint(5, 15), first=100 * turn)
        run("--force")
        after = places(readers)
        moves = [after[key] - place for key, place in before.items() if key[1] == post.pk]
        assert max(moves) <= 0
        before, lifted = after, lifted - sum(moves)
    assert lifted > 0
    assert tuning()["blend"] == learned["blend"]


def test_it_holds_whatever_weights_are_stored():
    chance = random.Random(2)
    posts, fans = busy_site(chance)
    readers, post = [signed_in(fan) for fan in fans[:3]], posts[1]
    blends = [
        {
            "half_life": chance.choice([3, 12, 48, 192]),
            "weights": {name: chance.uniform(-2, 2) for name in FEATURES},
        }
        for _ in range(5)
    ]

    def under_each_blend():
        run("--force")
        live = Run.objects.filter(job="recommend").first()
        for blend in blends:
            live.details["tuning"]["blend"] = blend
            live.save()
            yield from (place for key, place in places(readers).items() if key[1] == post.pk)

    before = list(under_each_blend())
    flood(post, 10)
    moves = [new - old for new, old in zip(under_each_blend(), before, strict=True)]
    assert min(moves) < 0
    assert max(moves) <= 0


def test_likes_cost_a_new_post_no_slot_but_plain_reads_do():
    blog = write_blog(subjects=["go", "bread"])
    post, fan = make_post("Knitting", body="Wool and needles."), make_user("fan")
    like(fan, blog["go"][0])
    client = signed_in(fan)

    def sixth():
        row = suggested(client)[5]
        return row["id"] == post.pk and row["reason_code"]

    run()
    assert sixth() == "new"
    flood(post, 6)
    assert sixth() == "popular"
    for number in range(5):
        read(make_user(f"passer{number}"), post)
    assert not sixth()
