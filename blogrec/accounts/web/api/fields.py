from typing import Any
from django.db import models
from django.http import QueryDict
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from blogrec.core.languages import Language, language_named
from blogrec.accounts.web.forms import PASSWORD_LENGTH


class PasswordField(TextField):
    def __init__(self) -> None:
        super().__init__(write_only=True, trim_whitespace=False, max_length=PASSWORD_LENGTH)
