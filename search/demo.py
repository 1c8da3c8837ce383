from search.models import DictionaryWord, SynonymGroup


def add_content() -> None:
    DictionaryWord.objects.get_or_create(text="协同过滤")
    for words in ("database, 数据库", "photography, 摄影", "travel, 旅行, 旅游"):
        SynonymGroup.objects.get_or_create(words=words)
