from django import template

from blogrec.news import inbox

register = template.Library()

register.simple_tag(inbox.unread_count)
register.filter(inbox.sentence)
register.filter(inbox.destination)
