"""The one analyzer, shared by content neighbors, the search index and its queries."""

from hadoop.text.tokens import words

__all__ = ["words"]
