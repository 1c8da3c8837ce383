from types import SimpleNamespace
from uuid import uuid4

import pytest
from django.utils import timezone

from analytics import bots
from blogrec.accounts.models import User
from blogrec.blog import autosaves
from blogrec.blog.actions import update_post
from blogrec.blog.uploads import save_image
from blogrec.comments.actions import add_comment
from blogrec.core.images import prepare_image
from blogrec.core.models import Run
from blogrec.curation.actions import save_series, set_pinned
from blogrec.curation.models import Series
from blogrec.follows.actions import set_following
from blogrec.friends.actions import accept_request, send_request
from blogrec.moderation.actions import report
from blogrec.moderation.models import Invitation
from blogrec.subscriptions.models import Subscriber
from blogrec.transfer.models import Redirect
from blogrec.webhooks.models import Webhook
from recommend.actions import dismiss
from recommend.interests.actions import remove_interest
from recommend.models import Experiment
from tests.blog.pictures import picture
from tests.factories import favorite, like, make_post, make_user
from tests.whole.routes import MARKUP


@pytest.fixture
def site(db, client, settings):
    """One of everything, most of it the owner's, with markup in every text that a user gives."""
    # Shows the pages that need a mail server. Mail stays in memory.
    settings.EMAIL_HOST = "localhost"
    profile = {"nickname": MARKUP, "bio": MARKUP}
    owner, other, friend = (make_user(name, **profile) for name in ("owner", "other", "friend"))
    staff = make_user("staff", is_staff=True, is_superuser=True)
    texts = {"body": f"words {MARKUP}", "summary": MARKUP, "tags": [MARKUP], "category": MARKUP}
    post = make_post(f"words {MARKUP}", author=owner, **texts)
    update_post(post, body=f"{MARKUP} words {MARKUP}")
    theirs = make_post(f"more words {MARKUP}", author=other, **texts)
    comment = add_comment(owner, post, MARKUP)
    add_comment(other, post, MARKUP, comment.pk)
    like(other, post)
    set_pinned(post, True)
    favorite(owner, theirs)
    for person in (owner, staff):
        send_request(friend, person)
        accept_request(person, friend)
    send_request(other, staff)
    set_following(other, owner, True)
    set_following(owner, post.tags.get(), True)
    report(other, post, "spam", MARKUP)
    report(other, comment, "spam", MARKUP)
    hit = {"url": f"http://testserver/{MARKUP}", "referrer": f"http://a.example/{MARKUP}"}
    hit |= dict.fromkeys(["title", "language", "screen"], MARKUP) | {"visitor": "v"}
    client.post("/track/", hit, headers={"User-Agent": f"Mozilla/5.0 (Linux; Android 9; {MARKUP})"})
    client.get("/search/", {"q": MARKUP})
    return SimpleNamespace(
        people={"guest": None, "other": other, "owner": owner, "staff": staff},
        owner=User.objects.get(pk=owner.pk),
        post=post,
        comment=comment,
        series=save_series(
            Series(owner=owner), owner, title=MARKUP, description=MARKUP, posts=[post.pk]
        ),
        image=save_image(prepare_image(picture()), owner),
        autosave=autosaves.keep(owner, uuid4(), None, {"title": MARKUP, "body": MARKUP}),
        dismissal=dismiss(owner, make_post(MARKUP, author=friend)),
        removed_interest=remove_interest(owner, "post", post),
        experiment=Experiment.objects.create(first="default", second="als"),
        invitation=Invitation.objects.create(created_by=staff, note=MARKUP),
        run=Run.objects.create(job="recommend", error=MARKUP),
        delivery=Webhook.objects.create(url=MARKUP, note=MARKUP).deliveries.create(
            event="test", answer=MARKUP, next_try_at=None
        ),
        subscriber=Subscriber.objects.create(email=MARKUP, error=MARKUP),
        redirect=Redirect.objects.create(path=MARKUP, target="/"),
        bot=bots.mark(MARKUP),
        today=timezone.localdate(),
    )
