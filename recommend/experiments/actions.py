from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from blogrec.core.actions import request_run
from blogrec.core.bulk import delete_in_batches
from blogrec.core.queries import live_run
from recommend.experiments import votes
from recommend.experiments.running import Running, note_change
from recommend.models import Experiment, Participant
from recommend.parts import JOB


def start(first: str, second: str) -> Experiment:
    if first == second or not {first, second}.issubset(Experiment.ALGORITHMS):
        names = ", ".join(Experiment.ALGORITHMS)
        raise ValidationError(_("Choose two different algorithms of these: %s.") % names)
    try:
        with transaction.atomic():
            experiment = Experiment.objects.create(first=first, second=second)
    except IntegrityError:
        raise ValidationError(_("An experiment is running. Stop it first.")) from None
    note_change()
    if not Running(experiment.pk, first, second).is_served_by(live_run(JOB)):
        request_run(JOB)
    return experiment


def stop(experiment: Experiment) -> None:
    """Those who have not voted yet do so now. Then only the totals are kept."""
    if experiment.is_running:
        votes.count(is_last=True)
        still_running = Experiment.objects.filter(pk=experiment.pk, is_running=True)
        still_running.update(is_running=None, stopped_at=timezone.now())
        note_change()
        experiment.refresh_from_db()
    delete_in_batches(Participant.objects.filter(experiment=experiment))
