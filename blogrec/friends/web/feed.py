from blogrec.accounts.models import User
from blogrec.blog.models import Post, PostQuerySet
from blogrec.friends.rules import is_friend_of


def posts_by_friends(user: User) -> PostQuerySet:
    posts = Post.objects.listed_for(user).filter(is_friend_of(user, "author"))
    return posts.one_version().newest_first()
