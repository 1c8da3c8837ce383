"""Function words that a query ignores, unless it has no others or they are in quotes."""

_ENGLISH = """
a about above after again against all also am an and any are as at be because been before being
below between both but by can could did do does doing down during each few for from further had
has have having he her here hers him his how i if in into is it its itself just me more most must
my no nor not of off on once only or other our out over own same shall she should so some such
than that the their them then there these they this those through to too under until up very was
we were what when where which while who whom whose why will with would you your
"""
_CHINESE = """
的 了 是 在 和 与 及 或 吗 呢 吧 啊 谁 哪 什么 为什么 为何 怎么 怎样 怎么样 如何 哪些 哪个 哪里 多少
"""
STOP_WORDS = frozenset((_ENGLISH + _CHINESE).split())
