"""The mails themselves, in the active language: plain text and HTML, with no images."""

from email.utils import formataddr, parseaddr
from typing import Any

from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from blogrec.comments.models import Comment
from blogrec.core.languages import reader_language
from blogrec.core.markdown import plain_text
from blogrec.core.site_url import site_url
from blogrec.news import inbox
from blogrec.notifications.models import Notification
from blogrec.subscriptions.actions import unsubscribe_token
from blogrec.subscriptions.digests import Item
from blogrec.subscriptions.models import DIGEST, Letter, Subscriber


class _WithWholeLinks(EmailMultiAlternatives):
    """Some mail programs miss a List-Unsubscribe link that is folded onto a second line."""

    def message(self, **options: Any) -> Any:
        message: Any = super().message(**options)
        message.policy = message.policy.clone(max_line_length=998)
        return message


def digest(
    site: str, subscriber: Subscriber, letter: Letter, items: list[Item]
) -> EmailMultiAlternatives:
    origin = site_url()
    entries = [
        {
            "title": item.title,
            "url": f"{origin}{item.path}?token={letter.key.hex}",
            "note": " · ".join(filter(None, [item.author, item.reason])),
            "text": item.excerpt,
        }
        for item in items
    ]
    subject = _("This week on %(site)s: %(title)s") % {"site": site, "title": items[0].title}
    token = unsubscribe_token(DIGEST, subscriber.pk)
    return _mail(site, subscriber.email, subject, entries, token, bool(subscriber.user_id))


def notification(site: str, news: Notification) -> EmailMultiAlternatives:
    text = ""
    if news.comment_id:
        comment = Comment.objects.filter(pk=news.comment_id).values_list("html", flat=True)
        text = Truncator(plain_text(comment.first() or "")).chars(500)
    elif news.post and news.kind != Notification.Kind.LIKE:
        text = news.post.excerpt
    sentence = inbox.sentence(news)
    entry = {"title": sentence, "url": site_url() + inbox.destination(news), "text": text}
    token = unsubscribe_token(news.kind, news.recipient_id)
    return _mail(site, news.recipient.email, sentence, [entry | {"note": ""}], token, True)


def _mail(
    site: str, to: str, subject: str, entries: list[dict[str, str]], token: str, has_account: bool
) -> EmailMultiAlternatives:
    origin, language = site_url(), reader_language()
    leave = f"{origin}{reverse('unsubscribe')}?token={token}"
    links = [(_("Unsubscribe"), leave)]
    if has_account:
        links.append((_("Choose which mail you get"), origin + reverse("my-mail")))
    blocks = [
        "\n".join(filter(None, (entry[part] for part in ("title", "note", "text", "url"))))
        for entry in entries
    ]
    text = "\n\n".join(
        [site, *blocks, "-- \n" + "\n".join(f"{name}: {url}" for name, url in links)]
    )
    name, address = parseaddr(settings.DEFAULT_FROM_EMAIL)
    message = _WithWholeLinks(
        Truncator(" ".join(subject.split())).chars(150),
        text,
        formataddr((name or " ".join(site.split()), address)),
        [to],
        headers={
            "List-Unsubscribe": f"<{leave}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
            "Auto-Submitted": "auto-generated",
            "Content-Language": language,
        },
    )
    context: dict[str, Any] = {"site": site, "origin": origin, "language": language}
    context |= {"entries": entries, "links": links}
    message.attach_alternative(render_to_string("subscriptions/mail.html", context), "text/html")
    return message
