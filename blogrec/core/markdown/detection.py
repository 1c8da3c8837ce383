"""Which language a post is written in.

Counting letters would make a Chinese post English as soon as it pastes a log or a list of
names. So each language is weighed by its sentences, which are known by their small words.
"""

import html
import math
import re
from collections.abc import Iterator

from blogrec.core.languages import Language

HAN = re.compile(r"[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f]")

_HAN_PER_WORD = 1.5
# A line counts as sentences for up to this many words for each of its small ones.
_WORDS_PER_SMALL_WORD = 4
# Quotations and the titles of links are mostly someone else's words.
_BORROWED_WEIGHT = 0.2
# Writers of Chinese often title a post in English, but few others title one in Chinese.
_ENGLISH_TITLE_WEIGHT = 0.6
_CHINESE_TITLE_FACTOR = 3

_SMALL_ENGLISH = re.compile(
    r"\b(?:the|an|and|or|but|if|of|to|in|on|at|by|for|from|with|about|as|is|are|was|were|be|been"
    r"|has|have|had|do|does|did|can|will|would|not|it|its|this|that|these|there|here|we|you|he|she"
    r"|they|my|our|your|his|her|their|what|which|who|when|how|why|so|than|means)\b"
    # Alone, these two are as often variables.
    r"|\b[ai](?= [a-z]{2})"
)
_SMALL_CHINESE = re.compile(
    "[的了是在我你他她这這那不有和与與就也都把被要会會用吗嗎呢吧，。！？；：]"
)
_WORD = re.compile(r"(?<![a-z0-9_./\\=@<-])[a-z]+(?:['’-][a-z]+)*+(?![0-9_/\\=(@]|\.[a-z])")
# Addresses, TeX that was not rendered, and template tags.
_NOT_PROSE = re.compile(
    r"(?:https?://|www\.)[^\s，。；！？、（）]+|\$\$[^$]{1,2000}\$\$|\\[a-z]+|\{[{%][^{}\n]*[%}]\}"
)
# A line of a log, a stack trace, a shell session or a program, pasted with no fence.
_MACHINE_LINE = re.compile(
    r"\d\d:\d\d:\d\d|^(?:[$#>]+ |at [\w$]+\.|file \"|traceback|caused by|npm |\[[\w .:/-]+\])"
    r"|^\W*(?:trace|debug|info|warn|warning|error|fatal)\W?[:\]]"
    r"|[a-z](?:error|exception):|[{}]$|\);$"
)
_TAG = re.compile(r"""<(/?)(\w+)(?:[^>"]|"[^"]*")*+>""")
_CODE = re.compile(r"<(pre|code|kbd|samp|tt|var|math)\b.*?</\1>", re.DOTALL)
_BORROWING_TAGS = {"blockquote", "q", "cite", "a"}
_LINE_TAGS = {"br", "p", "div", "li", "td", "th"}


def detect_language(title: str, clean_html: str) -> str:
    """Of a title and the HTML that `render` produced. With no words at all, English."""
    if not HAN.search(title) and not HAN.search(clean_html):
        return Language.ENGLISH.value
    own, borrowed = map(_weigh, _prose(clean_html))
    # A title is too short to show its grammar, so Chinese counts there in full.
    title_chinese = len(HAN.findall(title)) / _HAN_PER_WORD
    title_english = _ENGLISH_TITLE_WEIGHT * _weigh(title)[0]
    english = title_english + own[0] + _BORROWED_WEIGHT * borrowed[0]
    chinese = title_chinese + own[1] + _BORROWED_WEIGHT * borrowed[1]
    if title_chinese > title_english:
        chinese *= _CHINESE_TITLE_FACTOR
    return (Language.CHINESE if chinese > english else Language.ENGLISH).value


def _prose(clean_html: str) -> tuple[str, str]:
    """The writer's own text and the borrowed text, without code and formulas."""
    first, *rest = _TAG.split(_CODE.sub(" ", clean_html))
    own, borrowed, depth = [first], list[str](), 0
    for closing, tag, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        if tag in _BORROWING_TAGS:
            depth += -1 if closing else 1
            borrowed.append("\n")
        (borrowed if depth else own).append("\n" + text if tag in _LINE_TAGS else text)
    return html.unescape("".join(own)), html.unescape("".join(borrowed))


def _weigh(text: str) -> tuple[float, float]:
    """How much English and how much Chinese, in words."""
    english, chinese = [], []
    for line in _lines(text):
        han = len(HAN.findall(line))
        small_chinese = han and len(_SMALL_CHINESE.findall(line))
        chinese.append((han / _HAN_PER_WORD, small_chinese))
        words = [] if _MACHINE_LINE.search(line) else _WORD.findall(line)
        small_english = len(_SMALL_ENGLISH.findall(" ".join(words)))
        # Terms inside a Chinese sentence are no sign of English.
        if small_english or not small_chinese:
            english.append((float(len(words)), small_english))
    return _weight(english), _weight(chinese)


def _lines(text: str) -> Iterator[str]:
    """Each once, since only machines repeat themselves."""
    lines = _NOT_PROSE.sub(" ", text.lower()).splitlines()
    return iter({re.sub(r"\d+", "0", line): line.strip() for line in lines}.values())


def _weight(lines: list[tuple[float, int]]) -> float:
    """From each line's words and small words. Words outside sentences add less and less."""
    in_sentences = sum(min(words, small * _WORDS_PER_SMALL_WORD) for words, small in lines)
    loose = sum(words for words, _ in lines) - in_sentences
    return in_sentences + math.sqrt(max(loose, 0))
