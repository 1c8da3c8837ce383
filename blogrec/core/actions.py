from blogrec.core.queries import job_states


def request_run(job_name: str) -> None:
    """Ask for a run; the worker starts it within seconds, or once the current one ends."""
    job_states().filter(name=job_name).update(requested=True)
