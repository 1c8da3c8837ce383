import pyotp

from blogrec.accounts.models import User
from blogrec.blog.site import Site
from blogrec.two_step.models import Authenticator


def authenticator_of(user: User) -> Authenticator | None:
    """None unless two-step sign-in is on."""
    return Authenticator.objects.filter(user=user, confirmed_at__isnull=False).first()


def setup_uri(authenticator: Authenticator) -> str:
    """What the QR code holds. A colon parts the two names, so neither may have one."""
    names = (authenticator.user.username, Site.current().name)
    account, site = (name.replace(":", " ")[:60] for name in names)
    return pyotp.TOTP(authenticator.secret).provisioning_uri(name=account, issuer_name=site)
