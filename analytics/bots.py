"""Agents that staff mark as bots. The next run counts all raw hits again."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from analytics.models import JOB, MarkedBot
from blogrec.core.actions import request_run
from hadoop.traffic_terms import key_of

MOST_MARKED = 200
LONGEST_MARKED = 2000
PERMISSION = "analytics.add_markedbot"


def marked_keys() -> set[int]:
    return set(MarkedBot.objects.values_list("key", flat=True))


def mark(agent: str) -> MarkedBot:
    if MarkedBot.objects.exclude(key=key_of(agent)).count() >= MOST_MARKED:
        raise ValidationError(_("Up to %d agents can be marked.") % MOST_MARKED)
    bot, _created = MarkedBot.objects.get_or_create({"agent": agent}, key=key_of(agent))
    request_run(JOB)
    return bot


def unmark(bot_id: int) -> None:
    MarkedBot.objects.filter(pk=bot_id).delete()
    request_run(JOB)
