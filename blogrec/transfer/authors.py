"""Which account each imported author gets. Anyone may have registered an author's name."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping

from django.contrib.auth.hashers import is_password_usable
from django.utils.translation import gettext as _

from blogrec.accounts.importing import ids_of_users, lookalikes
from blogrec.accounts.models import User
from blogrec.core.bulk import values_by_key
from blogrec.core.files import BadInput
from blogrec.transfer import sources
from blogrec.transfer.models import ImportedPost
from blogrec.transfer.records import Person, PostRecord
from blogrec.transfer.report import AuthorPlan, Remark, Report


class Authors:
    def __init__(
        self, chosen: Mapping[str, str] | None = None, allowed: Collection[str] | None = None
    ) -> None:
        """`chosen` maps authors to accounts. `allowed` ones may get their namesakes' posts.

        With None, all may.
        """
        self.chosen, self._allowed = dict(chosen or {}), allowed
        self.created: list[int] = []
        self._posts: Counter[str] = Counter()
        self._people: dict[str, Person] = {}
        self._receivers: set[str] = set()
        # By author: the accounts that have that author's posts of this blog already.
        self._holders: defaultdict[str, set[str]] = defaultdict(set)
        self._sources: set[str] = set()
        self._accounts: dict[str, str] = {}

    def note(self, record: PostRecord, *, receives: bool, holder: str = "") -> None:
        self._sources.add(record.source)
        for person in filter(None, [record.author, *(one.author for one in record.comments)]):
            self._people.setdefault(person.username, person)
        if record.author:
            name = record.author.username
            self._posts[name] += 1
            if receives:
                self._receivers.add(name)
            if holder:
                self._holders[name].add(holder)

    def settle(self, report: Report) -> None:
        """Once all posts are noted. The report's authors then say who still needs a choice."""
        self._recall_holders()
        accounts = {name: self._account_of(name) for name in self._people}
        passwords = values_by_key(User.objects.all(), "username", {*accounts.values()}, "password")
        self._check_choices(passwords)
        # Of two new spellings of a name, that with more posts is kept.
        names = [*(name for name, _count in self._posts.most_common()), *self._people]
        alike = lookalikes([*dict.fromkeys(accounts[name] for name in names)])
        passwords |= values_by_key(User.objects.all(), "username", {*alike.values()}, "password")
        for name, wanted in accounts.items():
            account = alike.get(wanted, wanted)
            is_known = account in passwords
            is_owned = is_known and is_password_usable(passwords[account])
            is_open = is_owned and not self._may_have(name, account)
            if not is_open:
                self._accounts[name] = account
                subject = name if name == account else f"{name} → {account}"
                if is_known or account != wanted:
                    report.remark(Remark.ACCOUNT if is_known else Remark.RESPELLED, subject)
            if name in self._posts:
                needs_choice = is_open and name in self._receivers
                plan = AuthorPlan(name, self._posts[name], account, is_known, needs_choice)
                report.authors.append(plan)

    def ids(self, people: Iterable[Person | None]) -> dict[str, int]:
        """By author. One with no settled account is left out, and comments as a guest."""
        names = {person.username for person in people if person} & self._accounts.keys()
        ids, created = ids_of_users(sorted({self._accounts[name] for name in names}))
        # An account that exists keeps its address, to which a password reset would go.
        for person in (self._people[name] for name in created):
            if person.nickname or person.email:
                details = {"nickname": person.nickname[:50], "email": person.email[:254]}
                User.objects.filter(pk=ids[person.username]).update(**details)
        self.created += [ids[name] for name in created]
        return {name: ids[self._accounts[name]] for name in names}

    def _recall_holders(self) -> None:
        # A folder's path also counts: an upload's is never used twice.
        known = self._sources - {"", sources.JSON_LINES, sources.UNNAMED_EXPORT}
        origins = ImportedPost.objects.filter(source__in=known, post__author__isnull=False)
        for name, holder in origins.values_list("author", "post__author__username").distinct():
            self._holders[name].add(holder)

    def _account_of(self, name: str) -> str:
        holders = self._holders.get(name, set())
        return self.chosen.get(name) or (min(holders) if len(holders) == 1 else name)

    def _may_have(self, name: str, account: str) -> bool:
        if self._allowed is None or account in self._allowed or self.chosen.get(name) == account:
            return True
        return any(account in holders for holders in self._holders.values())

    def _check_choices(self, existing: Collection[str]) -> None:
        for name, account in self.chosen.items():
            if name not in self._people:
                cause = _("no author is named %(name)r. The authors are: %(names)s.")
                names = ", ".join(name for name, _count in self._posts.most_common(20))
                raise BadInput(cause % {"name": name, "names": names or "-"})
            if account not in existing and account not in self._people:
                raise BadInput(_("there is no account %r to give posts to.") % account)


def check_chosen(report: Report) -> None:
    """Raises BadInput, saying what to pass, while an author's account is an open question."""
    causes = []
    for author in [author for author in report.authors if author.needs_choice][:20]:
        if author.name == author.account:
            cause = _(
                "the account %(account)r exists, and may not be this author's. To give it the "
                "posts, pass --map %(pair)s, or name another account after the = sign."
            )
        else:
            cause = _(
                "the author %(name)r differs from %(account)r only in case or width. If they "
                "are one person, pass --map %(pair)s; if not, name another account after "
                "the = sign."
            )
        pair = shlex.quote(f"{author.name}={author.account}")
        causes.append(cause % {"name": author.name, "account": author.account, "pair": pair})
    if causes:
        raise BadInput("\n".join(causes))
