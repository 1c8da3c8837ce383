import csv
import io

from tests.factories import command, make_user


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


def similar(client, post):
    rows = suggested(client, f"posts/{post.pk}/related/")
    return [row for row in rows if row["place"] == "similar"]


def signed_in(client, name="ann", **fields):
    user = make_user(name, **fields)
    client.force_login(user)
    return user
