import pytest
from crawlerdetect import CrawlerDetect
from hypothesis import given
from hypothesis import strategies as st

from hadoop.user_agents import describe

ENGINE = "AppleWebKit/537.36 (KHTML, like Gecko) Chrome/114.0.0.0 Mobile Safari/537.36"
IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_1 like Mac OS X) AppleWebKit/605.1.15 Mobile/15E148"


def android(model, app=""):
    return f"Mozilla/5.0 (Linux; Android 12; {model}) {ENGINE} {app}"


@pytest.mark.parametrize(
    ("text", "browser", "system", "brand"),
    [
        ("", "", "", ""),
        (f"{IPHONE} MicroMessenger/8.0.43(0x18002b2c) NetType/WIFI", "WeChat", "iOS", "Apple"),
        (android("V2183A; wv", "MQQBrowser/6.2 MicroMessenger/8.0"), "WeChat", "Android", "vivo"),
        (
            android("HarmonyOS; NOH-AN00", "HuaweiBrowser/14"),
            "Huawei Browser",
            "HarmonyOS",
            "Huawei",
        ),
        (
            f"Mozilla/5.0 (Phone; OpenHarmony 5.0) {ENGINE} ArkWeb/4",
            "Chrome",
            "HarmonyOS",
            "Huawei",
        ),
        (android("SM-G9910", "XiaoMi/MiuiBrowser/17.0"), "Mi Browser", "Android", "Samsung"),
        (android("K", "baiduboxapp/13.40 (Baidu; P1 12)"), "Baidu", "Android", ""),
        (android("MiTV-AXSO0 Xiaomi TV"), "Chrome", "Android", ""),
        (f"Mozilla/5.0 (Windows NT 10.0; Win64; x64) {ENGINE} Edg/114.0", "Edge", "Windows", ""),
    ],
)
def test_people(text, browser, system, brand):
    assert describe(text) == (browser, system, brand, False)


@pytest.mark.parametrize(
    ("model", "brand"),
    {
        "ELS-AN00 Build/HUAWEIELS-AN00": "Huawei",
        "YAL-AL00 Build/HONORYAL-AL00": "Honor",
        "PCT-AL10 Build/HUAWEIPCT-AL10": "Honor",
        "zh-cn; M2012K11AC Build/SKQ1": "Xiaomi",
        "2211133C": "Xiaomi",
        "Redmi Note 8 Pro": "Xiaomi",
        "MI 9": "Xiaomi",
        "PEGM00": "OPPO",
        "CPH2211": "OPPO",
        "LE2120": "OnePlus",
        "RMX3366": "realme",
        "MEIZU 18": "Meizu",
        "NX669J": "nubia",
        "CUBOT X30": "Cubot",
        "Pixel 7": "Google",
    }.items(),
)
def test_brands(model, brand):
    assert describe(android(model)).brand == brand


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Mozilla/5.0 (compatible; Baiduspider/2.0; +http://example.com/s.html)", "Baiduspider"),
        (android("Nexus 5X", "(compatible; Googlebot/2.1)"), "Googlebot"),
        (android("K", "(compatible; Bytespider; feedback@example.com)"), "Bytespider"),
        ("curl/8.4.0", "curl"),
        ("Lantern/1.0 (+https://www.example.org/about)", "example.org"),
    ],
)
def test_bots(text, name):
    assert describe(text) == (name, "", "", True)


PIECES = [
    "Wget",
    "python-requests/2",
    "Java/1",
    "Feedly",
    "WhatsApp",
    "Spider",
    "cubot",
    "x",
    ENGINE,
]


@given(st.lists(st.sampled_from(PIECES), max_size=3).map(" ".join))
def test_the_quick_search_for_bots_agrees_with_crawlerdetect(text):
    assert describe(text).is_bot == CrawlerDetect().is_crawler(text)


@given(st.text())
def test_any_header_gets_short_names(text):
    assert all(len(name) <= 100 for name in describe(text * 50 + "bot")[:3])
