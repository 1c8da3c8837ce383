from django import template

from blogrec.accounts.models import User
from blogrec.two_step.queries import authenticator_of

register = template.Library()


@register.filter
def has_two_step_page(user: User) -> bool:
    return user.is_staff or authenticator_of(user) is not None
