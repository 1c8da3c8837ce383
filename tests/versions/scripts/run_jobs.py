"""Runs every job, and answers with the state in which each ended."""

from django.contrib.auth import get_user_model
from django.core.management import call_command
from django.test import Client

staff = Client(headers={"Host": "localhost"})
staff.force_login(get_user_model().objects.get(username="demo-admin"))
jobs = staff.get("/api/v1/jobs/").json()
answer = {}
for job in jobs["results"] if isinstance(jobs, dict) else jobs:
    call_command("run_job", job["name"])
    answer[job["name"]] = staff.get(f"/api/v1/jobs/{job['name']}/runs/").json()["results"][0][
        "state"
    ]
