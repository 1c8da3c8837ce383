from django import template

from blogrec.accounts.models import User, is_moderator
from blogrec.moderation import evidence
from blogrec.moderation.models import Subject, account_of, case_url, kind_of

register = template.Library()
for shared in (account_of, case_url, evidence.text_of, is_moderator, kind_of):
    register.filter(shared.__name__, shared)


@register.filter
def shown_to(subject: Subject, moderator: User) -> str:
    return evidence.show(moderator, subject)
