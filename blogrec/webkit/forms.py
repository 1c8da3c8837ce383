import logging
from typing import Any, Generic, Self, TypeVar, cast

from django import forms
from django.core.exceptions import ValidationError
from django.db import OperationalError
from django.http import HttpRequest
from django.utils.translation import gettext as _

from blogrec.accounts.models import User

T = TypeVar("T")

logger = logging.getLogger(__name__)


class ActionForm(forms.Form, Generic[T]):
    """A form that hands its values to an action, and shows the action's errors as its own."""

    request: HttpRequest

    @classmethod
    def of(cls, request: HttpRequest, **options: Any) -> Self:
        form = cls(request.POST if request.method == "POST" else None, **options)
        form.request, form.files = request, request.FILES
        return form

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def act(self) -> T:
        raise NotImplementedError

    def submit(self) -> T | None:
        """The action's result, or None when the form has to be shown."""
        if not self.is_valid():
            return None
        try:
            return self.act()
        except ValidationError as error:
            for name, problems in error.update_error_dict({}).items():
                self.add_error(name if name in self.fields else None, ValidationError(problems))
        except OperationalError:
            logger.exception("Could not save %s", type(self).__name__)
            self.add_error(None, _("The site is busy and saved nothing. Please try again."))
        return None
