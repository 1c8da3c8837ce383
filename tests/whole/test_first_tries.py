"""What staff and API users try first works as it is offered."""

from blogrec.blog.models import Post
from tests.factories import make_user
from tests.pages import signed_in


def test_a_post_added_in_the_admin_site_is_the_editors(db):
    editor = make_user("boss", is_staff=True, is_superuser=True)
    client, url = signed_in(editor), "/admin/blog/post/add/"
    assert f'<option value="{editor.pk}" selected>boss' in client.get(url).text
    client.post(url, {"title": "News", "status": "published"})
    assert Post.objects.get().author == editor


def test_the_api_browsers_sample_post_is_accepted(db):
    client = signed_in(make_user())
    schema = client.get("/api/schema/", {"format": "json"}).json()
    content = schema["paths"]["/api/v1/posts/"]["post"]["requestBody"]["content"]
    (sample,) = content["application/json"]["examples"].values()
    assert client.post("/api/v1/posts/", sample["value"], "application/json").status_code == 201
