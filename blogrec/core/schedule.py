"""Signals that the worker sends, for features with regular work that is not a job."""

from django.dispatch import Signal

# Receivers must be quick, and safe to run twice.
every_five_seconds = Signal()
every_hour = Signal()
