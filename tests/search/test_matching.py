import math

import pytest

from blogrec.core.models import JobState
from hadoop.kernels import postings
from search.models import DictionaryWord, IndexRow, SynonymGroup
from search.parsing import parse
from search.ranking import Ranking
from search.reader import IndexReader
from tests.factories import make_post, make_user
from tests.search.asking import ask, found, rebuild, tick

pytestmark = pytest.mark.django_db


def write(*titles):
    return [make_post(title, body="") for title in titles]


def test_chinese_and_names_with_symbols(index):
    docker = "用Docker发布MySQL8集群"
    write(
        "死锁排查",
        "C++ 模板",
        "C# 异步",
        "C 指针",
        ".NET 迁移",
        docker,
        "机器学习",
        "攻势",
        "資料庫",
    )
    write("Node.js streams", "Café running", "は", "ば")
    index()
    expected = {
        **{"锁": ["死锁排查"], "C++": ["C++ 模板"], "C#": ["C# 异步"], "C": ["C 指针"]},
        **{
            ".NET": [".NET 迁移"],
            "+++": [],
            "機器學習": ["机器学习"],
            "公式": [],
            "资料库": ["資料庫"],
        },
        **{query: [docker] for query in ["mysql", "mysql8", "dock", "集群", "Ｄｏｃｋｅｒ", "do*"]},
        **{query: ["Node.js streams"] for query in ["node.js", "nodejs", "node", "stream"]},
        **{"cafe": ["Café running"], "runs": ["Café running"], "は": ["は"], "mysql5": []},
    }
    assert {query: found(query) for query in expected} == expected


def test_every_field_is_searched_and_the_title_counts_most(index):
    make_post("Otters", body="river notes")
    make_post("Body", body="otters notes")
    make_post(
        "Labelled", category="Wildlife", tags=["水獭"], author=make_user("ann", nickname="安妮")
    )
    make_post("Link", body="[text](https://example.com/wildlife)")
    index()
    assert found("otter") == ["Otters", "Body"]
    for query in ["wildlife", "水獭", "ann", "安妮"]:
        assert found(query) == ["Labelled"]


def test_a_summary_is_searched_and_shown(index):
    make_post("Trip", summary="Three days among wild capybaras", body="We left at dawn.")
    index()
    assert found('"among wild capybaras"') == ["Trip"]
    assert found("dawn -capybara") == []
    assert ask("capybara")["results"][0]["snippet"].endswith("wild <mark>capybaras</mark>")
    assert ask("trip")["results"][0]["snippet"] == "We left at dawn."


def test_words_inside_identifiers(index):
    bodies = {
        "Trace": "It threw `IllegalStateException`.",
        "Prose": "An illegal state, in words.",
        "Web": "`XMLHttpRequest` and `parseURLs` use max_retry_count",
    }
    for title, body in bodies.items():
        make_post(title, body=body)
    index()
    expected = {
        "state exception": ["Trace", "Prose"],
        "state": ["Prose", "Trace"],
        **{query: ["Trace"] for query in ["exceptions", "StateException", "illegalstateexception"]},
        **{query: ["Web"] for query in ["http request", "url", "retry", "maxRetryCount"]},
        **{'"illegal state"': ["Prose"], "threw -state": ["Trace"]},
    }
    assert {query: found(query) for query in expected} == expected
    assert ask("request")["did_you_mean"] is None


def test_a_commands_options_are_not_exclusions(index):
    bodies = {
        "Unpack": "```sh\ntar -xzf a.tgz\n```",
        "Pitch": "tar is sticky",
        "Run": "用 java 的`-jar`参数，加上 -Xmx512m",
        "Archive": "java 笔记-jar",
        "Build": "g++ -O2 -fno-rtti, then kill -9 it",
        "Types": "g++ and fno rtti",
    }
    for title, body in bodies.items():
        make_post(title, body=body)
    index()
    expected = {
        "tar -xzf": ["Unpack", "Pitch"],
        'tar -"xzf"': ["Pitch"],
        "tar -sticky": ["Unpack"],
        "java -jar": ["Run"],
        "java -Xmx": ["Run", "Archive"],
        **{query: ["Build"] for query in ["g++ -fno-rtti", "kill -9", "-O2", "kill -xzf"]},
    }
    assert {query: found(query) for query in expected} == expected


def test_a_query_with_no_hits_gets_those_of_its_correction(index):
    make_post("Terraform state", category="Ops")
    make_post("Terraform modules")
    index()
    answer = ask("terrafrom -modules")
    assert (answer["did_you_mean"], answer["corrected"]) == ("terraform -modules", True)
    assert answer["results"][0]["highlighted_title"] == "<mark>Terraform</mark> state"
    assert found("terrafrom", category="ops") == ["Terraform state"]
    assert len(found("terrafrom -modulez")) == 2
    assert found('"terrafrom"') == []
    partly = ask("terrafrom state")
    assert (partly["count"], partly["corrected"]) == (1, False)


def test_nonsense_is_not_taken_for_a_slip_or_for_its_characters(index):
    write("Stands by a dock", "唯一的办法")
    index()
    for query in ["sdafds", "dxck", "stnads qzvkxw", "蒊唯讔粯"]:
        assert found(query) == [], query
    assert ask("dxck")["did_you_mean"] == "dock"
    assert found("dcok") == ["Stands by a dock"]


def test_scores_are_bm25():
    posts = [make_post("x", body=body) for body in ["ox ox y", "ox y y y y y y", "y"]]
    rebuild()
    reader = IndexReader()
    scores = Ranking(reader, parse("ox", reader.built.dictionary, reader.synonyms)).scores
    # The title adds 3 to each length, and the author 2.
    rarity, average = math.log(1 + 1.5 / 2.5), (8 + 12 + 6) / 3
    expected = [
        rarity * n / (n + 1.2 * (0.25 + 0.75 * size / average)) for n, size in [(2, 8), (1, 12)]
    ]
    assert [scores[post.pk] / 255 for post in posts] == pytest.approx([*expected, 0], abs=0.002)


def test_a_common_terms_own_row_gives_the_same_answers(monkeypatch):
    write("red fox", "red red hen", "blue fox", "red sly fox")
    queries = ["red", "red fox", '"red fox"', "fox -red", "re*"]
    rebuild()
    before = [found(query) for query in queries]
    monkeypatch.setattr(postings, "_OWN_ROW_LEAST", 2)
    monkeypatch.setattr(postings, "_OWN_ROW_SHARE", 10**9)
    write("other")
    rebuild()
    assert IndexRow.objects.filter(name__startswith="term:").exists()
    write("newer than the rows")
    tick()
    assert [found(query) for query in queries] == before


def test_keywords_match_whole_but_a_question_need_not(index):
    write(
        "数据库入门", "数据分析", "创办于1902年", "创办于1911年", "Tuning a guitar", "Python 3 tips"
    )
    index()
    assert found("数据库") == ["数据库入门"]
    assert found("1902年") == ["创办于1902年"]
    assert found("python3") == ["Python 3 tips"]
    assert found("How do I keep an old guitar in tune through a wet winter?") == ["Tuning a guitar"]
    assert found("请问新手学习“关系数据库”应该从哪里开始？")[0] == "数据库入门"
    assert found("a") == ["Tuning a guitar"]
    partly = ask("分析师")
    assert ([post["title"] for post in partly["results"]], partly["partial"]) == (
        ["数据分析"],
        True,
    )


def test_a_word_outranks_those_it_begins(index):
    write("Java notes", "More Java notes", "JavaScript")
    index()
    assert found("java") == ["Java notes", "More Java notes", "JavaScript"]
    assert found('"java"') == ["Java notes", "More Java notes"]


def test_phrases_and_exclusions(index):
    whole, scattered = "quick brown fox", "quick brown dog, brown fox"
    write(whole, scattered, "fox brown", "机器学习", "学习机器", "机器学 器学习")
    index()
    expected = {
        '"brown fox"': {whole, scattered},
        '"quick brown fox"': {whole},
        '"fox quick"': set(),
        '"quick brown" lazy': {whole, scattered},
        "fox -dog": {whole, "fox brown"},
        'fox -"quick brown fox"': {scattered, "fox brown"},
        "brown-dog": {whole, scattered, "fox brown"},
        "-dog": set(),
        '"dog': {scattered},
        "“機器學習”": {"机器学习"},
        "学习 -机器学习": {"学习机器", "机器学 器学习"},
    }
    assert {query: set(found(query)) for query in expected} == expected


def test_synonyms_work_at_once_in_both_directions(index):
    write("Kubernetes", "K8s", "容器编排", "容器")
    index()
    SynonymGroup.objects.create(words="k8s, Kubernetes，容器编排")
    assert found("k8s")[0] == "K8s"
    assert set(found("k8s")) == set(found("kubernetes")) == {"Kubernetes", "K8s", "容器编排"}
    assert "K8s" in found("容器编排")
    assert found('"k8s"') == ["K8s"]


def test_a_dictionary_word_asks_for_a_rebuild_and_search_works_meanwhile():
    write("云原生架构", "原生应用", "A* 寻路", "A list")
    rebuild()
    tick()
    assert not JobState.objects.get(name="search-index").requested
    DictionaryWord.objects.bulk_create(DictionaryWord(text=text) for text in ["雲原生", "A*"])
    write("云原生监控")
    tick()
    assert JobState.objects.get(name="search-index").requested
    assert set(found("云原生")) == {"云原生架构", "云原生监控", "原生应用"}
    rebuild()
    write("再谈云原生")
    tick()
    assert set(found("云原生")) == {"云原生架构", "云原生监控", "再谈云原生"}
    assert found("a*") == ["A* 寻路"]
    assert not JobState.objects.get(name="search-index").requested


def test_corrections_and_completions(index):
    write("Kubernetes operators", "Kubectl tips", "Kubernetes 集群")
    index()
    assert ask("Kuberentes 集群")["did_you_mean"] == "kubernetes 集群"
    assert ask('"cubectl tpis"')["did_you_mean"] == '"kubectl tips"'
    assert ask("operator")["did_you_mean"] is None
    assert ask("zebra")["did_you_mean"] is None
    typed = ask("Tips ku", route="suggestions/")
    assert typed["queries"] == ["Tips kubernetes", "Tips kubectl"]
    assert typed["posts"][0] == {
        "title": "Kubectl tips",
        "url": "http://testserver/posts/kubectl-tips/",
    }
    assert [post["title"] for post in ask("集", route="suggestions/")["posts"]] == [
        "Kubernetes 集群"
    ]


def test_a_short_name_outranks_the_same_characters_inside_another_name(index):
    make_post("东北大学", body="简称：东大。中文名：东北大学")
    make_post("北京大学", body="简称：北大。中文名：北京大学")
    make_post("东南大学", body="简称：东大。中文名：东南大学")
    make_post("南京大学", body="简称：南大。中文名：南京大学")
    index()
    assert found("北大") == ["北京大学", "东北大学"]
    assert found("南大")[0] == "南京大学"
