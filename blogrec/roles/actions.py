from django.db import transaction

from blogrec.accounts.models import User
from blogrec.accounts.roles import Role, grant, role_of
from blogrec.blog.actions import submit_unreleased
from blogrec.blog.site import Site
from blogrec.moderation import log
from blogrec.moderation.models import Action


@transaction.atomic
def set_role(owner: User, account: User, role: Role) -> None:
    if (old := role_of(account)) == role:
        return
    grant(account, role)
    if not account.may_publish:
        submit_unreleased(account)
    log.record(owner, Action.ROLE, account=account, subject=f"{old.value} → {role.value}")


@transaction.atomic
def let_new_accounts_publish(may_publish: bool) -> None:
    site = Site.current()
    site.new_accounts_may_publish = may_publish
    site.save()
