from django.db.models import QuerySet

from blogrec.accounts.models import User
from blogrec.accounts.roles import with_roles
from blogrec.moderation.queries import accounts


def people(search: str = "", role: str = "") -> QuerySet[User]:
    """Each with its `role`: staff first, then the newest."""
    found = with_roles(accounts(search)).order_by("-is_superuser", "-is_staff", "-pk")
    return found.filter(role=role) if role else found
