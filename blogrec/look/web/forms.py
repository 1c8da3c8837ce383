from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from blogrec.blog.models import Site
from blogrec.core import images
from blogrec.core.fields import MultilineField
from blogrec.look import actions
from blogrec.webkit.forms import ActionForm

_SPARE_ROWS = 2


def _site_field(name: str, **options: Any) -> Any:
    """A field with the model's own limits."""
    return Site._meta.get_field(name).formfield(**options)  # type: ignore[union-attr]


def _picture_field(label: Any, hint: Any) -> forms.FileField:
    widget = forms.FileInput({"accept": "image/*"})
    return forms.FileField(label=label, help_text=hint, required=False, widget=widget)


class BasicsForm(forms.Form):
    """What a new site is asked for too."""

    name = _site_field("name", label=_("Site name"))
    language = _site_field(
        "language",
        label=_("Site language"),
        help_text=_("For visitors whose browser asks for neither English nor Chinese."),
    )
    registration = _site_field("registration", label=_("Who may register"))
    new_accounts_may_publish = forms.BooleanField(
        label=_("New accounts may publish"),
        required=False,
        help_text=_("Otherwise they read and comment until you make them authors."),
    )


class SiteForm(BasicsForm, ActionForm[Site]):
    description = _site_field("description", label=_("Description"))
    # Holds the problems of the rows below it.
    menu = forms.Field(required=False, disabled=True)
    links_about = forms.BooleanField(
        label=_("Also link the About page"),
        required=False,
        help_text=_("A public standalone page called About or 关于 that staff wrote or imported."),
    )
    footer = _site_field(
        "footer",
        label=_("Footer"),
        form_class=MultilineField,
        widget=forms.Textarea({"rows": 3}),
        help_text=_("Markdown, such as [京ICP备12345678号](https://beian.miit.gov.cn/)."),
    )
    logo = _picture_field(_("New logo"), _("Shown beside the name, and in link previews."))
    remove_logo = forms.BooleanField(label=_("Use the default logo"), required=False)
    favicon = _picture_field(_("New favicon"), _("Cut to a square. Without one, the logo is used."))
    remove_favicon = forms.BooleanField(label=_("Remove the favicon"), required=False)
    accent = _site_field(
        "accent",
        label=_("Accent color"),
        widget=forms.TextInput({"placeholder": "#0b7564", "spellcheck": "false"}),
        help_text=_("Made darker or lighter where text would be hard to read."),
    )
    custom_css = _site_field(
        "custom_css",
        label=_("Custom CSS"),
        form_class=MultilineField,
        widget=forms.Textarea({"rows": 6, "spellcheck": "false"}),
        help_text=_("Applies to every page but this one, so a mistake can be undone here."),
    )

    def __init__(self, data: Any, site: Site) -> None:
        super().__init__(data, initial=vars(site) | {"logo": None, "favicon": None})
        self.links = site.menu
        if data is not None:
            rows = zip(data.getlist("link_label"), data.getlist("link_url"), strict=False)
            typed = [{"label": label.strip(), "url": url.strip()} for label, url in rows]
            self.links = [link for link in typed if any(link.values())]

    def rows(self) -> list[dict[str, str]]:
        return self.links + [{}] * min(_SPARE_ROWS, actions.MENU_LINKS - len(self.links))

    def act(self) -> Site:
        changes = self.cleaned_data | {"menu": self.links}
        for name in ("logo", "favicon"):
            file, is_removed = changes.pop(name), changes.pop(f"remove_{name}")
            if file or is_removed:
                changes[name] = file.read(images.MAX_BYTES + 1) if file else ""
        return actions.change_site(**changes)
