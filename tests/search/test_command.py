import json

import pytest
from django.core.management import CommandError

from tests.factories import command

pytestmark = pytest.mark.django_db


def lines(path, *rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def test_import_index_and_search_with_no_worker(tmp_path):
    schools = [
        {"id": "a", "title": "南山大学", "text": "简称：南山\n\n创办时间：1902年\n\n校友：林小满"},
        {"id": "b", "title": "北湖大学", "text": "英文名：Beihu University\n\n创办时间：1911年"},
    ]
    command("import_posts", lines(tmp_path / "posts.jsonl", *schools))
    command("run_job", "search-index")
    late = {
        "id": "c",
        "title": "东岭学院",
        "text": "有一座1902年的老楼，后来多次重修，至今仍在使用，也常有人参观。",
    }
    command("import_posts", lines(tmp_path / "more.jsonl", late))
    texts = ["1902年", "beihu", "林小满", "", "大学" * 501]
    queries = lines(tmp_path / "q.jsonl", *({"id": n, "text": t} for n, t in enumerate(texts)))

    def answers(*options):
        return list(
            map(json.loads, command("search_posts", "--queries", queries, *options).splitlines())
        )

    expected = [["a", "c"], ["b"], ["a"], [], []]
    assert answers() == [{"id": n, "posts": posts} for n, posts in enumerate(expected)]
    assert answers("--top", 1)[0]["posts"] == ["a"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [("{", "not JSON"), ("[]", "each line must"), ('{"id": 1}', "the field 'text' is missing")],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    (path := tmp_path / "q.jsonl").write_text('\ufeff{"ID": 1, "Text": 1902}\r\n\r\n' + line)
    with pytest.raises(CommandError, match=f"line 3: {cause}"):
        command("search_posts", "--queries", path)
