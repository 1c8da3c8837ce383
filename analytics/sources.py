"""Where a view came from: its source, channel and campaign."""

import re
from typing import NamedTuple
from urllib.parse import parse_qsl

from hadoop.traffic_terms import LONGEST_VALUE

DIRECT, REFERRAL, EMAIL, PAID = "Direct", "Referral", "Email", "Paid"
SEARCH, SOCIAL, AI = "Organic Search", "Organic Social", "AI Assistants"

# A domain stands for its subdomains too, unless they are listed. `.*` is any country's ending.
# Names that begin with `com.` are Android apps.
_KNOWN = {
    SEARCH: {
        "Google": "google.* com.google.android.googlequicksearchbox",
        "Baidu": "baidu.com",
        "Bing": "bing.com",
        "Sogou": "sogou.com",
        "360 Search": "so.com",
        "Shenma": "sm.cn",
        "Quark": "quark.cn",
        "Toutiao Search": "so.toutiao.com",
        "DuckDuckGo": "duckduckgo.com",
        "Yahoo": "search.yahoo.*",
        "Yandex": "yandex.* ya.ru",
        "Brave": "search.brave.com",
        "Ecosia": "ecosia.org",
        "Kagi": "kagi.com",
        "Startpage": "startpage.com",
        "Qwant": "qwant.com",
        "Naver": "search.naver.com",
    },
    SOCIAL: {
        "WeChat": "weixin.qq.com wx.qq.com wx2.qq.com servicewechat.com com.tencent.mm",
        "QQ": "qzone.qq.com c.pc.qq.com com.tencent.mobileqq",
        "Weibo": "weibo.com weibo.cn t.cn",
        "Zhihu": "zhihu.com",
        "Douban": "douban.com",
        "Xiaohongshu": "xiaohongshu.com xhslink.com",
        "Bilibili": "bilibili.com b23.tv",
        "Douyin": "douyin.com",
        "Toutiao": "toutiao.com",
        "Baidu Tieba": "tieba.baidu.com",
        "Jike": "okjike.com",
        "V2EX": "v2ex.com",
        "Juejin": "juejin.cn",
        "Twitter": "twitter.com x.com t.co com.twitter.android",
        "Facebook": "facebook.com fb.me",
        "Instagram": "instagram.com",
        "Threads": "threads.net threads.com",
        "LinkedIn": "linkedin.com lnkd.in com.linkedin.android",
        "Reddit": "reddit.com com.reddit.frontpage",
        "Hacker News": "news.ycombinator.com",
        "Lobsters": "lobste.rs",
        "YouTube": "youtube.com youtu.be",
        "Bluesky": "bsky.app",
        "Telegram": "t.me telegram.org org.telegram.messenger",
        "Discord": "discord.com",
    },
    AI: {
        "ChatGPT": "chatgpt.com chat.openai.com",
        "Perplexity": "perplexity.ai",
        "Gemini": "gemini.google.com",
        "Claude": "claude.ai",
        "DeepSeek": "chat.deepseek.com",
        "Doubao": "doubao.com",
        "Kimi": "kimi.com kimi.moonshot.cn",
    },
    EMAIL: {
        "Gmail": "mail.google.com com.google.android.gm",
        "Outlook": "outlook.live.com outlook.office.com",
        "QQ Mail": "mail.qq.com",
        "NetEase Mail": "mail.163.com mail.126.com",
    },
    REFERRAL: {
        "GitHub": "github.com",
        "Google Docs": "docs.google.com",
        "Google Groups": "groups.google.com",
        "Google Translate": "translate.google.*",
        "Baidu Baike": "baike.baidu.com",
        "Baidu Zhidao": "zhidao.baidu.com",
    },
}
_BY_DOMAIN = {
    domain: (name, channel)
    for channel, sources in _KNOWN.items()
    for name, domains in sources.items()
    for domain in domains.split()
}
_CHANNEL_BY_NAME = {name.lower(): channel for name, channel in _BY_DOMAIN.values()}
_CHANNEL_BY_MEDIUM = {
    **dict.fromkeys(["cpc", "ppc", "cpm", "paid", "ads", "display", "banner"], PAID),
    **dict.fromkeys(["email", "e-mail", "newsletter"], EMAIL),
    **{"social": SOCIAL, "organic": SEARCH},
}
_ENDING = re.compile(r"\.(?:com?\.[a-z]{2}|com|[a-z]{2})$")


class Origin(NamedTuple):
    source: str
    channel: str
    campaign: str


def origin_of(query: str, referring_host: str | None) -> Origin | None:
    """None for an untagged link within the site, whose host is None."""
    tags = {name.lower(): value.strip()[:LONGEST_VALUE] for name, value in parse_qsl(query)}
    tagged, medium = tags.get("utm_source"), tags.get("utm_medium", "").lower()
    if referring_host is None and not tagged:
        return None
    source, channel = _named(referring_host) if referring_host else ("", "")
    if tagged:
        source, channel = (
            tagged,
            _CHANNEL_BY_NAME.get(tagged.lower()) or _named(tagged.lower())[1] or channel,
        )
    channel = _CHANNEL_BY_MEDIUM.get(medium) or channel or (REFERRAL if source else DIRECT)
    return Origin(source, channel, tags.get("utm_campaign", ""))


def _named(host: str) -> tuple[str, str]:
    """The usual name and the channel, or else the host and none."""
    labels = host.split(".")
    for domain in (".".join(labels[start:]) for start in range(len(labels))):
        if known := _BY_DOMAIN.get(domain) or _BY_DOMAIN.get(_ENDING.sub(".*", domain)):
            return known
    return host, ""
