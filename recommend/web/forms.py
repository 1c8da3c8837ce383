from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from blogrec.accounts.models import User
from blogrec.blog.actions import split_tags
from blogrec.blog.lists import Lists
from blogrec.blog.models import Category, Label, Tag
from recommend.queries import topics_named, topics_of

_OFFERED = 24


class TopicsForm(forms.Form):
    categories = forms.ModelMultipleChoiceField(Category.objects.all(), required=False)
    tags = forms.ModelMultipleChoiceField(Tag.objects.all(), required=False)
    others = forms.CharField(required=False, max_length=500)

    def __init__(self, user: User, data: Any = None) -> None:
        super().__init__(data)
        self._user, self._picked = user, topics_of(user)

    def offered(self) -> list[tuple[str, Label, bool]]:
        """Field, topic and whether it is picked: the user's own and the most used."""
        lists = Lists(self._user)
        usual = [*lists.categories()[:_OFFERED], *lists.tags()[:_OFFERED]]
        topics = sorted(
            dict.fromkeys([*usual, *self._picked]), key=lambda one: isinstance(one, Tag)
        )
        picked = self.topics() if self.is_bound else self._picked
        return [
            ("tags" if isinstance(one, Tag) else "categories", one, one in picked) for one in topics
        ]

    def clean_tags(self) -> list[Category | Tag]:
        """Only those that were on offer, as an id alone would reveal a draft's tag."""
        tags = self.cleaned_data["tags"]
        known = {*self._picked, *topics_named(self._user, [tag.name for tag in tags])}
        return [tag for tag in tags if tag in known]

    def clean_others(self) -> list[Category | Tag]:
        names = [name for name in map(str.strip, split_tags(self.cleaned_data["others"])) if name]
        found = topics_named(self._user, names)
        known = {topic.folded_name for topic in found}
        if unknown := [name for name in names if Label.fold(name) not in known]:
            raise ValidationError(_("No post is about “%s” yet.") % unknown[0])
        return found

    def topics(self) -> list[Category | Tag]:
        return [topic for field in self.fields for topic in self.cleaned_data.get(field, ())]
