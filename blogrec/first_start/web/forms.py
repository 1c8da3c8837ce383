from blogrec.accounts.models import User
from blogrec.accounts.web.forms import RegistrationForm, check_repeated
from blogrec.first_start import actions
from blogrec.look.web.forms import BasicsForm
from blogrec.webkit.forms import ActionForm
from blogrec.webkit.guards import origin_of

_ACCOUNT = RegistrationForm.base_fields


class SetupForm(BasicsForm, ActionForm[User]):
    username = _ACCOUNT["username"]
    email = _ACCOUNT["email"]
    password = _ACCOUNT["password"]
    password_again = _ACCOUNT["password_again"]

    def clean(self) -> None:
        check_repeated(self, "password")

    def act(self) -> User:
        del self.cleaned_data["password_again"]
        token = self.request.GET["token"]
        return actions.set_up(token, **self.cleaned_data, origin=origin_of(self.request))
