"""The cache on Redis, whose counters go on in the home's own cache while Redis is down."""

from functools import cached_property
from typing import Any

from django.conf import settings
from django_redis import cache

from blogrec.core.home_cache import HomeCache


class RedisCache(cache.RedisCache):
    """Rate limits and brakes use `add` and `incr`, which answer None if Redis does not."""

    def add(self, *args: Any, **kwargs: Any) -> Any:
        added = super().add(*args, **kwargs)
        return self._in_home.add(*args, **kwargs) if added is None else added

    def incr(self, *args: Any, **kwargs: Any) -> Any:
        count = super().incr(*args, **kwargs)
        return self._in_home.incr(*args, **kwargs) if count is None else count

    @cached_property
    def _in_home(self) -> HomeCache:
        options = settings.HOME_CACHE | {"KEY_PREFIX": self.key_prefix}
        return HomeCache(settings.HOME_CACHE["LOCATION"], options)
