"""What an author is shown when the post was saved elsewhere after they opened it."""

from typing import Any

from django.utils.translation import gettext as _

from blogrec.blog.models import Post
from blogrec.blog.web.forms import edits
from blogrec.blog.web.forms.posts import PostForm
from blogrec.core.differences import Piece, compare

Rows = list[tuple[str, list[Piece]]]


def comparison(form: PostForm, post: Post) -> dict[str, Rows]:
    """Every field that saving again would change, and those that stay as the other left them."""
    stored, typed, edited = form.stored, form.typed(), form.edited()
    changed: Rows = []
    kept: Rows = []
    status = _("Scheduled") if post.is_scheduled else post.get_status_display()
    if (post.status == Post.Status.DRAFT) != form.will_be_draft():
        wanted = _("Draft") if form.will_be_draft() else _("Published")
        changed.append((_("Status"), compare(status, wanted, by_word=False)))
    elif not form.is_untouched("status", post.status):
        kept.append((_("Status"), compare("", status, by_word=False)))
    for name in edits.differing(typed, stored):
        label = str(form["new_cover" if name == "cover" else name].label)
        theirs, mine = (_shown(form, name, values[name]) for values in (stored, typed))
        if name in edited:
            changed.append((label, compare(theirs, mine, by_word=False)))
        else:
            kept.append((label, compare(mine, theirs, by_word=False)))
    return {"changed": changed, "kept": kept}


def _shown(form: PostForm, name: str, text: str) -> str:
    if name == "is_page":
        return _("Yes") if text else _("No")
    if name == "published_at":
        return text.replace("T", " ")
    field: Any = form.fields[name]
    for value, label in getattr(field, "choices", []):
        for key, words in label if isinstance(label, list | tuple) else [(value, label)]:
            if str(key) == text:
                return str(words)
    return text.replace("\r\n", "\n")
