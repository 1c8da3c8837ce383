from django import template

from blogrec.mail.outbox import can_send_mail

register = template.Library()

register.simple_tag(can_send_mail)
