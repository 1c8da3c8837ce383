from blogrec.accounts.models import User
from recommend.friends.models import Dismissal


def dismiss(user: User, person: User) -> None:
    if person != user:
        Dismissal.objects.get_or_create(user=user, person=person)


def undismiss(user: User, person: User) -> None:
    Dismissal.objects.filter(user=user, person=person).delete()
