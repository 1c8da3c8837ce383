"""The one place where exceptions become error responses."""

from typing import Any

from django.core import exceptions as django_errors
from django.utils.translation import gettext_lazy as _
from rest_framework import exceptions, status, views
from rest_framework.response import Response
from rest_framework.serializers import as_serializer_error

from blogrec.blog.actions import EditConflict
from blogrec.moderation.evidence import ChangedSinceShown


class RequestTooLarge(exceptions.APIException):
    status_code = status.HTTP_413_REQUEST_ENTITY_TOO_LARGE
    default_detail = _("The request is too large.")


class Conflict(exceptions.APIException):
    status_code = status.HTTP_409_CONFLICT


def exception_handler(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, EditConflict | ChangedSinceShown):
        error = Conflict(error.message)
    elif isinstance(error, django_errors.ValidationError | exceptions.ValidationError):
        by_field = as_serializer_error(error)
        error = exceptions.ValidationError(
            {field: _flatten(messages) for field, messages in by_field.items()}
        )
    elif isinstance(error, django_errors.TooManyFieldsSent | django_errors.TooManyFilesSent):
        error = RequestTooLarge()
    elif isinstance(error, django_errors.BadRequest):
        error = exceptions.ParseError()
    return views.exception_handler(error, context)


def _flatten(messages: Any) -> list[Any]:
    """A list field keys its errors by position; clients get one list for every field."""
    if isinstance(messages, dict):
        messages = list(messages.values())
    if isinstance(messages, list):
        return [message for part in messages for message in _flatten(part)]
    return [messages]
