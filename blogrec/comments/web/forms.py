from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from blogrec.blog.models import Post
from blogrec.comments.actions import add_comment, edit_comment, preview_comment
from blogrec.comments.models import BODY_LENGTH, Comment
from blogrec.core.fields import MultilineField
from blogrec.webkit.forms import ActionForm


class CommentForm(ActionForm[Comment]):
    body = MultilineField(
        label=_("Your comment"), max_length=BODY_LENGTH, widget=forms.Textarea({"rows": 8})
    )
    parent = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, post: Post, comment: Comment | None = None, **options: Any):
        super().__init__(*args, **options)
        self.initial = {"body": comment.body} if comment else {}
        self.post, self.comment = post, comment

    def act(self) -> Comment:
        body = self.cleaned_data["body"]
        if self.comment:
            return edit_comment(self.comment, body)
        return add_comment(self.user, self.post, body, self.cleaned_data["parent"])


class CommentPreviewForm(CommentForm):
    def act(self) -> Comment:
        return Comment(html=preview_comment(self.cleaned_data["body"]))
