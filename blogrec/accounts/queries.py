from django.db.models import QuerySet

from blogrec.accounts.models import User


def meant_username(typed: str) -> str:
    """The stored spelling of a name typed in any case or width, or else the name as typed.

    Imports could make names that differ only so. Each of those needs its exact spelling.
    """
    names = User.objects.values_list("username", flat=True)
    if names.filter(username=typed).exists():
        return typed
    alike = list(names.filter(username__iexact=User.normalize_username(typed))[:2])
    return alike[0] if len(alike) == 1 else typed


def called(people: QuerySet[User], typed: str) -> QuerySet[User]:
    return people.filter(username=meant_username(typed))


def has_staff() -> bool:
    return User.objects.filter(is_staff=True).exists()
