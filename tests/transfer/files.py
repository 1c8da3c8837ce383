"""Small blogs to import."""

import io
import zipfile

from PIL import Image

from blogrec.accounts.models import User
from blogrec.blog.models import Post, Tag, Upload
from blogrec.comments.models import Comment
from blogrec.transfer.models import Redirect


def picture(color="red"):
    file = io.BytesIO()
    Image.new("RGB", (8, 6), color).save(file, "PNG")
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def page(body="Text", **fields):
    return "".join(
        ["---\n", *(f"{name}: {value}\n" for name, value in fields.items()), "---\n", body]
    )


def wordpress(*items):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<rss xmlns:wp="http://wordpress.org/export/1.2/" xmlns:dc="http://purl.org/dc/elements/1.1/"
 xmlns:content="http://purl.org/rss/1.0/modules/content/"
 xmlns:excerpt="http://wordpress.org/export/1.2/excerpt/"><channel>
<link>https://old.example</link>
<wp:author>{_wp(author_id=7, author_login="ann", author_email="ann@old.example")}
{_wp(author_display_name="Ann")}</wp:author>
{"".join(items)}
</channel></rss>"""


def item(number, body="Text", *, title="A post", link="", inside="", **fields):
    usual = {"post_id": number, "post_type": "post", "status": "publish", "post_name": f"n{number}"}
    return (
        f"<item><title><![CDATA[{title}]]></title><dc:creator>ann</dc:creator>"
        f"<link>https://old.example{link or f'/old/{number}/'}</link>"
        f"<content:encoded><![CDATA[{body}]]></content:encoded>{inside}"
        f"{_wp(**usual | {'post_date_gmt': '2020-05-01 08:00:00'} | fields)}</item>\n"
    )


def comment(number, content, **fields):
    usual = {"id": number, "content": content, "author": "Guest", "approved": 1, "parent": 0}
    fields = usual | {"date_gmt": "2020-05-02 09:00:00"} | fields
    named = {f"comment_{name}": value for name, value in fields.items()}
    return f"<wp:comment>{_wp(**named)}</wp:comment>"


def _wp(**fields):
    return "".join(f"<wp:{name}><![CDATA[{value}]]></wp:{name}>" for name, value in fields.items())


def nothing_is_stored():
    return not any(model.objects.exists() for model in (Post, User, Tag, Comment, Redirect, Upload))


def tags_of(post):
    return {tag.name for tag in post.tags.all()}
