"""Something for the review queue: a generated spammer's held comment, and a report."""

from blogrec.accounts.models import User
from blogrec.comments.actions import add_comment
from blogrec.comments.models import Comment
from blogrec.moderation.actions import report
from blogrec.moderation.models import Report


def add_content() -> None:
    on_demo_posts = Comment.objects.filter(post__key__startswith="demo:", parent=None)
    first = on_demo_posts.earliest("pk")
    spammer, is_new = User.objects.get_or_create(
        {"password": "!", "bio": "A generated demo account. 这是自动生成的演示账号。"},
        username="demo-spammer",
    )
    if is_new and first.author:
        offers = " ".join(f"https://shop.example/offer-{number}" for number in range(1, 6))
        add_comment(spammer, first.post, f"Generated spam, for the review queue: {offers}")
        report(first.author, spammer, Report.Reason.SPAM, "A generated report.")
