from blogrec.accounts.web.forms import PASSWORD_LENGTH
from blogrec.webkit.api.fields import TextField


class PasswordField(TextField):
    def __init__(self) -> None:
        super().__init__(write_only=True, trim_whitespace=False, max_length=PASSWORD_LENGTH)
