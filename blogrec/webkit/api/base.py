"""What every API view checks before it runs: the body's size and charset, and rate limits."""

import codecs
from typing import Any, cast

from django.conf import settings
from django.http import HttpRequest
from rest_framework.exceptions import Throttled, UnsupportedMediaType
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request
from rest_framework.response import Response

from blogrec.accounts.middleware import use_account_language
from blogrec.accounts.models import User
from blogrec.behavior.readers import Reader
from blogrec.core.rates import seconds_to_wait
from blogrec.webkit.api.authentication import reader_of
from blogrec.webkit.api.errors import RequestTooLarge

# Django decodes forms and query strings with any codec a client names, even ones that fail.
_CHARSETS = {"utf-8", "ascii", "iso8859-1"}


class ApiView(GenericAPIView[Any]):
    # The entry of settings.RATE_LIMITS that this view's writes count against, beside "api".
    write_scope = "write"
    max_body = settings.DATA_UPLOAD_MAX_MEMORY_SIZE

    @property
    def reader(self) -> Reader:
        return reader_of(self.request)

    @property
    def account(self) -> User:
        """The caller, in views whose permissions let no guest through."""
        return cast(User, self.request.user)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        if codecs.lookup(request.encoding or "utf-8").name not in _CHARSETS:
            raise UnsupportedMediaType(request.content_type)
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and float(length) > self.max_body:
            raise RequestTooLarge
        super().initial(request, *args, **kwargs)

    def perform_authentication(self, request: Request) -> None:
        super().perform_authentication(request)
        # Unlike a browser, a client with a token sends this header only when it means it.
        if request.auth and "Accept-Language" not in request.headers:
            use_account_language(request._request)

    def check_throttles(self, request: Request) -> None:
        scopes = ["api"] if request.method in SAFE_METHODS else ["api", self.write_scope]
        for scope in dict.fromkeys(scopes):
            if wait := seconds_to_wait(request, scope):
                raise Throttled(wait)

    def options(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Response:
        # The Allow header lists the methods; fields are described in the OpenAPI document.
        return Response()

    def valid_input(self, instance: Any = None, *, partial: bool = False) -> dict[str, Any]:
        serializer = self.get_serializer(instance, data=self.request.data, partial=partial)
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data


def staff_with(permission: str) -> type[BasePermission]:
    class StaffWith(BasePermission):
        def has_permission(self, request: Request, view: Any) -> bool:
            return request.user.is_staff and request.user.has_perm(permission)

    return StaffWith
