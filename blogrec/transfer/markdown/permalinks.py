"""The URLs that a generator gave a post."""

import re

from blogrec.transfer.markdown.front_matter import Fields
from blogrec.transfer.markdown.site import Entry, Site
from blogrec.transfer.markup.links import split_url

_JEKYLL_STYLES = {
    "date": ":categories/:year/:month/:day/:title",
    "pretty": ":categories/:year/:month/:day/:title",
    "none": ":categories/:title",
}
_PLACEHOLDER = re.compile(r":((?:i_|short_|post_|output_)?[a-z]+)")
_SIGNS = re.compile(r"[\s?#%:()]+")
_HEXO_DEFAULT = ":year/:month/:day/:title"


def own_url(entry: Entry) -> str:
    """Hugo's default, and where links between the folder's posts point."""
    return f"/{_urlized(entry.path)}/"


def old_urls(
    site: Site, entry: Entry, fields: Fields, date: str, categories: list[str]
) -> list[str]:
    values = _placeholders(site, entry, fields, date, categories)
    patterns = [*fields.texts("permalink", "url"), *_patterns(site, entry)]
    filled = (_PLACEHOLDER.sub(lambda name: values.get(name[1], "\0"), one) for one in patterns)
    urls = [url for url in filled if "\0" not in url]
    folder = entry.path.rpartition("/")[0]
    for alias in fields.texts("aliases", "alias", "redirect_from"):
        is_relative = site.generator == "hugo" and not alias.startswith(("/", "http"))
        urls += [alias, f"{folder}/{alias}"] if is_relative else [alias]
    urls.append(own_url(entry))
    if slug := fields.text("slug"):
        urls.append(f"{folder}/{_urlized(slug)}")
    base = split_url(site.config.text("baseurl", "root", "url")).path.rstrip("/")
    return urls + [f"{base}/{url}" for url in urls if base and "://" not in url]


def _patterns(site: Site, entry: Entry) -> list[str]:
    if site.generator == "hugo":
        section, permalinks = (
            entry.path.partition("/")[0].lower(),
            site.config.section("permalinks"),
        )
        return permalinks.section("page").over(permalinks).texts(section)
    if entry.is_page:
        return []
    if pattern := site.config.text("permalink"):
        return [_JEKYLL_STYLES.get(pattern, pattern)]
    return [_HEXO_DEFAULT] if site.generator == "hexo" else [_HEXO_DEFAULT, _JEKYLL_STYLES["date"]]


def _placeholders(
    site: Site, entry: Entry, fields: Fields, date: str, categories: list[str]
) -> dict[str, str]:
    slug, title = _urlized(fields.text("slug")), _urlized(fields.text("title"))
    stem = slug or _urlized(entry.date_and_stem[1])
    folder, file_name = entry.path.rpartition("/")[0], _urlized(entry.file_name)
    is_dated_name = ":year" in site.config.text("new_post_name")
    hexo_title = slug or (stem if is_dated_name else _urlized(entry.path))
    values = {
        "title": {"hugo": title, "hexo": hexo_title}.get(site.generator, stem),
        "slug": (slug or title) if site.generator == "hugo" else stem,
        "post_title": title,
        "name": stem,
        "section": folder.partition("/")[0],
        "sections": folder,
        "category": "/".join(map(_urlized, categories)) or "uncategorized",
        "categories": "/".join(map(_urlized, categories)),
        "output_ext": "",
        **dict.fromkeys(["filename", "contentbasename"], file_name),
        **dict.fromkeys(["slugorfilename", "slugorcontentbasename"], slug or file_name),
        **{name: value for name in ("abbrlink", "id", "urlname") if (value := fields.text(name))},
    }
    # The day as the file spells it, which in UTC may be another.
    if day := re.match(r"(\d{4})\D(\d\d?)\D(\d\d?)", date):
        values |= {"year": day[1], "short_year": day[1][2:]}
        for name, number in (("month", int(day[2])), ("day", int(day[3]))):
            values |= {name: f"{number:02}", f"i_{name}": str(number)}
    return values


def _urlized(text: str) -> str:
    """Generators drop or replace punctuation; redirects compare letters and digits alone."""
    return _SIGNS.sub("-", text)
