import json

import pytest

from blogrec.blog.actions import update_post
from blogrec.blog.models import Post
from tests.factories import make_post

CHINESE = "这是文章的正文，写得很短。"


def stored():
    return Post.objects.values_list("language", "chosen_language").get()


def file(field="", body=CHINESE):
    return {"a.md": f"---\ntitle: Notes\ndate: 2024-01-02\n{field}\n---\n{body}"}


@pytest.mark.parametrize(
    ("field", "chosen"),
    [
        *[("lang: en-US", "en"), ("Language: English", "en"), ("lang: zh_CN", "zh-hans")],
        *[("lang: ja", ""), ("language: python", ""), ("lang: [en, zh]", ""), ("lang: {a: 1}", "")],
        ("language: go\nlang: en", "en"),
    ],
)
def test_front_matter(load_folder, field, chosen):
    load_folder(file(field))
    assert stored() == (chosen or "zh-hans", chosen)


@pytest.mark.parametrize(("value", "chosen"), [("en", "en"), ("de", ""), (7, ""), ([{}], "")])
def test_json_lines(run, write, value, chosen):
    line = json.dumps({"id": "a", "title": "Notes", "text": CHINESE, "language": value})
    run("import_posts", write("posts.jsonl", line))
    assert stored() == (chosen or "zh-hans", chosen)


def test_a_file_that_changes_only_its_language_leaves_edits_alone(load_folder):
    load_folder(file())
    update_post(Post.objects.get(), body=CHINESE * 2, tags=["kept"])
    assert "0 added, 1 updated, 0 unchanged" in load_folder(file("lang: en"))
    assert stored() == ("en", "en")
    assert Post.objects.values_list("body", "tags__name").get() == (CHINESE * 2, "kept")
    assert "0 updated, 1 unchanged" in load_folder(file("lang: en"))
    load_folder(file())
    assert stored() == ("zh-hans", "")


def test_a_choice_made_here_outlasts_changes_to_the_files_text(load_folder):
    load_folder(file())
    update_post(Post.objects.get(), chosen_language="en")
    load_folder(file(body=CHINESE * 2))
    assert stored() == ("en", "en")
    load_folder(file("lang: zh", body=CHINESE * 3))
    assert stored() == ("zh-hans", "zh-hans")


@pytest.mark.parametrize("chosen", ["", "en", "zh-hans"])
def test_an_export_keeps_a_choice_and_makes_none(run, tmp_path, chosen):
    make_post("Notes", body=CHINESE, chosen_language=chosen)
    run("export_posts", tmp_path / "site.zip")
    Post.objects.all().delete()
    run("import_posts", tmp_path / "site.zip", "--author=writer")
    assert stored() == (chosen or "zh-hans", chosen)
