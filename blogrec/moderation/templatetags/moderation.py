from typing import Any

from django import template
from django.core.paginator import Paginator
from django.urls import reverse

from blogrec.accounts.models import User, Viewer, is_moderator
from blogrec.blog.models import Post
from blogrec.comments import threads
from blogrec.follows import queries as follows
from blogrec.follows.models import Target, field_of
from blogrec.moderation import evidence
from blogrec.moderation.models import Subject, account_of, kind_of
from blogrec.moderation.models import case_url

register = template.Library()
for shared in (account_of, case_url, evidence.text_of, is_moderator, kind_of):
    register.filter(shared.__name__, shared)





@register.filter
def shown_to(subject: Subject, moderator: User) -> str:
    return evidence.show(moderator, subject)






