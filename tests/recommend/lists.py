import csv
import io

from tests.factories import command


def run(*options):
    command("run_job", "recommend", *options)


def suggested(client, path="recommendations/", **query):
    return client.get(f"/api/v1/{path}", query).json()["results"]


def titles(client, **query):
    return [row["title"] for row in suggested(client, **query)]


def subjects(titles):
    return {title.split()[0] for title in titles}


def table(output):
    return list(csv.DictReader(io.StringIO(output)))
