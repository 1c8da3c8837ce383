"""What the OpenAPI document says beyond what serializers show: errors and guest keys."""

from typing import Any

from drf_spectacular import openapi
from drf_spectacular.authentication import SessionScheme
from drf_spectacular.plumbing import ResolvedComponent
from rest_framework.permissions import SAFE_METHODS

from blogrec.webkit.api.authentication import GUEST_HEADER, NoAuthentication

_TEXT = {"type": "string"}
_ERROR = {"type": "object", "properties": {"detail": _TEXT}, "required": ["detail"]}
_INVALID_INPUT = {
    "type": "object",
    "description": "Messages by field or under `non_field_errors`; `detail` if unreadable.",
    "properties": {"detail": _TEXT},
    "additionalProperties": {"type": "array", "items": _TEXT},
}
_VERSIONED = ("/v1/posts/{id}/", "/{id}/decision/")
_MEANINGS = {
    "400": "The input is invalid.",
    "401": "Credentials are wrong, or needed and missing.",
    "403": "Not allowed for this caller, or the CSRF check failed.",
    "404": "No such object or page, or the caller may not see it.",
    "409": "It has changed since the given `revision` or `version`.",
    "413": "The request is too large.",
    "415": "The body is not JSON or a form, in UTF-8.",
    "429": "Too many requests.",
}
_URL_TOO_LONG = {"description": "The URL is too long. The web server answers, in HTML."}
_RETRY_AFTER = {"Retry-After": {"description": "Seconds to wait.", "schema": {"type": "integer"}}}
_GUEST_KEY = {
    "name": GUEST_HEADER,
    "in": "header",
    "description": "The `guest_key` that a like returned, for guests who keep no cookies.",
    "schema": {"type": "string", "pattern": "^([0-9a-f]{32})?$"},
}


class GuardedSessionScheme(SessionScheme):
    target_class = "blogrec.webkit.api.authentication.SessionAuthentication"


class AutoSchema(openapi.AutoSchema):
    def get_auth(self) -> list[Any]:
        return [] if self._ignores_credentials() else super().get_auth()

    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*args, **kwargs)
        if operation:
            errors = {code: self._error_response(code) for code in self._error_codes(operation)}
            operation["responses"] |= errors
            for parameter in operation.get("parameters", []):
                operation["responses"]["414"] = _URL_TOO_LONG
                if parameter["in"] == "query" and not parameter.get("required"):
                    # It counts as left out, as forms send their empty fields.
                    parameter["allowEmptyValue"] = True
            if self.path.endswith("/like/"):
                operation["parameters"].append(_GUEST_KEY)
        return operation

    def _ignores_credentials(self) -> bool:
        return isinstance(self.view.get_authenticators()[0], NoAuthentication)

    def _error_codes(self, operation: dict[str, Any]) -> list[str]:
        applies = {
            "401": not self._ignores_credentials(),
            "403": self.method not in SAFE_METHODS or {} not in operation.get("security", []),
            "404": "parameters" in operation,
            "409": self.path.endswith(_VERSIONED) and "requestBody" in operation,
            "413": "requestBody" in operation,
            "415": "requestBody" in operation,
        }
        declared = operation["responses"]
        return [code for code in _MEANINGS if code in declared or applies.get(code, True)]

    def _error_response(self, code: str) -> dict[str, Any]:
        name, schema = ("InvalidInput", _INVALID_INPUT) if code == "400" else ("Error", _ERROR)
        component = ResolvedComponent(name, ResolvedComponent.SCHEMA, schema, name)
        self.registry.register_on_missing(component)
        response: dict[str, Any] = {
            "description": _MEANINGS[code],
            "content": {"application/json": {"schema": component.ref}},
        }
        return response | {"headers": _RETRY_AFTER} if code == "429" else response
