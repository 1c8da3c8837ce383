from collections.abc import Collection, Mapping
from typing import Any, Self

from django.db import models


class TrackedModel(models.Model):
    """A row that knows which of its fields were changed since it was loaded or saved."""

    # Replaced and never changed in place, since copies of an instance share it.
    stored_values: Mapping[str, Any] = {}

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        super().save(*args, **kwargs)
        self._note_stored(None)

    @classmethod
    def from_db(cls, db: Any, field_names: Collection[str], values: Collection[Any]) -> Self:  # type: ignore[override]
        row = super().from_db(db, field_names, values)
        row.stored_values = dict(zip(field_names, values, strict=True))
        return row

    def refresh_from_db(self, using: Any = None, fields: Any = None, **options: Any) -> None:  # type: ignore[override]
        super().refresh_from_db(using, fields, **options)
        self._note_stored(fields)

    def changed_since(self, known: Mapping[str, Any]) -> set[str]:
        """The `attname` of each loaded field whose value is not the known one."""
        values = self._loaded(None)
        return {name for name in values if name not in known or known[name] != values[name]}

    def _loaded(self, names: Collection[str] | None) -> dict[str, Any]:
        return {
            field.attname: vars(self)[field.attname]
            for field in self._meta.concrete_fields
            if field.attname in vars(self)
            and (names is None or field.name in names or field.attname in names)
        }

    def _note_stored(self, names: Collection[str] | None) -> None:
        self.stored_values = {**self.stored_values, **self._loaded(names)}
