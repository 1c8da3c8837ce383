"""Lines of Caddy's JSON access log."""

from datetime import datetime
from typing import Any

import orjson
import polars as pl

_COLUMNS = pl.Schema(
    {"number": pl.Int64(), "time": pl.Int64(), "status": pl.Int16()}
    | dict.fromkeys(["address", "method", "url", "referrer", "agent", "problem"], pl.String())
)


def caddy_rows(lines: pl.DataFrame) -> pl.DataFrame:
    rows = []
    for number, line, is_ended in lines.select("number", "line", "is_ended").iter_rows():
        try:
            row = _fields(orjson.loads(line))
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
            row = {
                "problem": "it is not a request as Caddy logs it" if is_ended else "it is cut short"
            }
        rows.append({"number": number, **row})
    return pl.DataFrame(rows, _COLUMNS)


def _fields(entry: dict[str, Any]) -> dict[str, Any]:
    request, status, time = entry["request"], int(entry["status"]), _milliseconds(entry["ts"])
    if not (0 <= status < 1000 and abs(time) < 2**62):
        raise ValueError(status, time)
    headers = {name: ",".join(values) for name, values in request.get("headers", {}).items()}
    peer = str(request.get("remote_ip") or request["remote_addr"])
    # Caddy names another client only where it was told to trust the peer.
    client = str(request.get("client_ip") or peer)
    forwarded = headers.get("X-Forwarded-For") if client == peer else ""
    return {
        "time": time,
        "status": status,
        "address": f"{forwarded},{client}" if forwarded else client,
        "method": str(request["method"]),
        "url": str(request["uri"]),
        "referrer": headers.get("Referer", ""),
        "agent": headers.get("User-Agent", ""),
    }


def _milliseconds(stamp: str | float) -> int:
    if not isinstance(stamp, str):
        # Seconds by default; `unix_milli_float` and `unix_nano` are told by their size.
        return int(stamp * 1000 if stamp < 1e11 else stamp if stamp < 1e14 else stamp // 10**6)
    time = datetime.fromisoformat(stamp)
    if not time.tzinfo:
        raise ValueError(stamp)
    return int(time.timestamp() * 1000)
