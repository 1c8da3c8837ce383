"""Lines of access logs and tracker logs, as hits."""

from datetime import UTC, datetime

import polars as pl

from analytics.addresses import address_secret, hashes_addresses, plain_address
from analytics.logs.caddy import caddy_rows
from analytics.logs.clients import with_clients
from analytics.logs.files import LONGEST_LINE
from analytics.places import Place, places_of
from hadoop.kernels.hits import HITS, keys_of, with_looked_up
from hadoop.traffic_terms import FIRST_YEAR, LAST_YEAR, milliseconds

EXPECTED = (
    'a combined access log (address - - [time] "request" status size "referrer" "agent"), '
    "Caddy's JSON or a tracker log (16 fields between |), in UTF-8"
)

# Apache escapes with a backslash. Spelled as nginx does, no quote is left within a field.
_ESCAPES = {"\\\\": r"\x5C", '\\"': r"\x22"}
_BETWEEN_QUOTES = ["head", "request", "outcome", "referrer", "gap", "agent", "rest"]
# The name and port that a virtual host's log puts before the address.
_HOST = r"^[-A-Za-z0-9.]*[A-Za-z][-A-Za-z0-9.]*(?::[0-9]+)? "
# X-Forwarded-For, which nginx's stock format puts after the agent.
_FORWARDED = r'^ +"((?:[^"]*,)? *[0-9a-fA-F.:\[\]]*[.:][0-9a-fA-F.:\[\]]+)"'
_TIME_FORMATS = ["%d/%b/%Y:%H:%M:%S%.f %z", "%Y-%m-%dT%H:%M:%S%.f%#z"]
_STATIC_FILE = (
    r"(?i)^[^?#]*\.(?:css|m?js|map|json|xml|txt|csv|webmanifest|wasm"
    r"|png|jpe?g|gif|webp|avif|svg|ico|bmp|tiff?|woff2?|[ot]tf|eot"
    r"|mp[34]|mpe?g|m4a|og[gv]|webm|wav|flv|swf|mov|avi|pdf|docx?|xlsx?|pptx?"
    r"|zip|t?gz|tar|bz2|xz|zst|7z|rar|jar|exe|dmg|iso|apk|deb|rpm)(?:[?#]|$)"
)
# Spelled as it is stored, so that Python needn't parse it.
_OCTET = r"(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])"
_PLAIN_IPV4 = rf"^{_OCTET}(?:\.{_OCTET}){{3}}$"
_TRACKER_FIELDS = 16
# A title can hold the separator, so what follows it is counted from the end.
_FROM_END = {"screen": -12, "language": -10, "referrer": -5, "agent": -4, "visitor": -3}


class LogParser:
    """Reads one file's chunks in order."""

    def __init__(self) -> None:
        self._has_agents = self._has_lines = False

    def rows_of(self, lines: pl.DataFrame) -> pl.DataFrame:
        """The lines' fields, for `hits_in`. It needs no database, so any thread can do it."""
        lines = lines.filter(pl.col("line") != "")
        is_long = pl.col("line").str.len_chars() > LONGEST_LINE
        is_json = pl.col("line").str.starts_with("{")
        pieces = _split_at_quotes(lines.filter(~is_long, ~is_json))
        requests = caddy_rows(lines.filter(~is_long, is_json)).with_columns(
            is_view=_is_view(pl.col("method"), pl.col("url"), pl.col("status")),
            identity=pl.concat_str("method", "url", "status", separator=" "),
        )
        rows = pl.concat(
            [
                self._access_rows(pieces.filter("is_access")),
                _tracker_rows(pieces.filter(~pl.col("is_access"))),
                requests,
                lines.filter(is_long).select(
                    "number", problem=pl.lit(f"it has over {LONGEST_LINE:,} characters")
                ),
            ],
            how="diagonal",
        )
        return with_clients(rows if rows["number"].is_sorted() else rows.sort("number"))

    def _access_rows(self, rows: pl.DataFrame) -> pl.DataFrame:
        self._has_agents |= rows["agent"].is_not_null().any()
        self._has_lines |= rows["is_ended"].any()
        is_whole = pl.col("rest").is_not_null()
        if self._has_lines and not self._has_agents:
            # The common format, whose lines end with the size.
            is_whole = pl.col("outcome").str.contains(r"^[0-9]{3} +([0-9]+|-)$")
        rows = rows.with_columns(
            pl.col("head")
            .str.splitn(" [", 2)
            .struct.rename_fields(["who", "when"])
            .struct.unnest(),
            pl.col("request")
            .str.splitn(" ", 3)
            .struct.rename_fields(["method", "url", "_"])
            .struct.unnest(),
        )
        method, url = pl.col("method"), _unescaped(pl.col("url").fill_null(""))
        status = pl.col("outcome").str.head(3).cast(pl.Int16)
        peers = pl.col("who").str.replace(_HOST, "").str.replace_all(", ", ",", literal=True)
        peers = peers.str.splitn(" ", 2).struct[0]
        forwarded = pl.col("rest").str.extract(_FORWARDED)
        return rows.select(
            "number",
            pl.col("agent").replace("-", ""),
            referrer=_unescaped(pl.col("referrer").replace("-", "")),
            address=pl.concat_str(forwarded, peers, separator=",", ignore_nulls=True),
            time=_times(rows["when"].str.strip_chars_end("] ")),
            method=method.str.head(20),
            url=url,
            status=status,
            is_view=_is_view(method, url, status),
            identity=pl.concat_str("request", status, separator=" "),
            problem=pl.when(~pl.col("is_ended") & ~is_whole).then(pl.lit("it is cut short")),
        )


def hits_in(rows: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The hits, each with a `fingerprint`, and the bad lines' `number` and `problem`."""
    rows = _checked(_with_addresses(rows))
    bad = rows.select("number", "problem").drop_nulls()
    return _finished(rows.filter(pl.col("problem").is_null())), bad


def _is_view(method: pl.Expr, url: pl.Expr, status: pl.Expr) -> pl.Expr:
    # 304 is a page shown from the browser's cache.
    is_shown = status.is_between(200, 299) | (status == 304)
    return (method == "GET") & is_shown & ~url.str.contains(_STATIC_FILE)


def _unescaped(url: pl.Expr) -> pl.Expr:
    """Servers write a raw byte as \\xE4, where a browser sends %E4. No other \\x is left."""
    return url.str.replace_all(r"\x", "%", literal=True)


def _split_at_quotes(lines: pl.DataFrame) -> pl.DataFrame:
    """Several times quicker than one regular expression with groups."""
    pieces = pl.col("line").str.replace_many(_ESCAPES).str.splitn('"', len(_BETWEEN_QUOTES))
    lines = lines.with_columns(pieces=pieces.struct.rename_fields(_BETWEEN_QUOTES)).unnest("pieces")
    outcome = pl.col("outcome").str.strip_chars()
    is_access = pl.col("head").str.contains(r"^[^|]+ \[.+\] +$") & outcome.str.contains(
        r"^[0-9]{3}(?:[ \t]|$)"
    )
    return lines.with_columns(outcome, is_access=is_access.fill_null(False))


def _times(texts: pl.Series) -> pl.Series:
    times = pl.repeat(None, len(texts), dtype=pl.Int64, eager=True)
    for form in _TIME_FORMATS:
        if times.has_nulls():
            found = texts.str.to_datetime(form, time_unit="ms", time_zone="UTC", strict=False)
            times = times.fill_null(found.dt.epoch("ms"))
    return times


def _tracker_rows(lines: pl.DataFrame) -> pl.DataFrame:
    fields = pl.col("fields").list

    def field(position: int) -> pl.Expr:
        return fields.get(position, null_on_oob=True).str.strip_chars()

    session = field(-2).str.extract_groups(r"^(.{1,200})_[0-9]+_([0-9]{1,18})$").struct
    title_length = (fields.len().cast(pl.Int64) - _TRACKER_FIELDS + 1).clip(lower_bound=0)
    is_short = fields.len() < _TRACKER_FIELDS
    return lines.with_columns(fields=pl.col("line").str.split("|")).select(
        "number",
        *(field(position).alias(name) for name, position in _FROM_END.items()),
        url=field(0),
        # Older polars loses the type where there are no such lines.
        title=fields.slice(2, title_length if len(lines) else 1).list.join("|"),
        session=session[0],
        time=session[1].cast(pl.Int64),
        address=field(-1),
        is_view=True,
        # Not the address: a line cut within it still parses, and is the same hit once whole.
        identity=pl.concat_str(field(0), field(-6), field(-2), separator=" "),
        problem=pl.when(is_short & ~pl.col("is_ended"))
        .then(pl.lit("it is cut short"))
        .when(is_short)
        .then(pl.lit("it is neither an access-log line nor 16 fields between |"))
        .when(session[0].is_null())
        .then(pl.lit("its session is not id_count_milliseconds"))
        .when(field(-3) == "")
        .then(pl.lit("it has no visitor id")),
    )


def _with_addresses(rows: pl.DataFrame) -> pl.DataFrame:
    written = rows["address"].drop_nulls().unique()
    is_plain = written.str.contains(_PLAIN_IPV4)
    respelled = pl.Series(map(plain_address, written.filter(~is_plain)), dtype=pl.String)
    plain = written.clone().scatter((~is_plain).arg_true(), respelled)
    found = pl.DataFrame({"written": written, "address": plain}).drop_nulls()
    keys = keys_of(found["address"], address_secret())
    found = found.with_columns(address_key=keys).join(
        places_of(found["address"]), "address", "left"
    )
    if hashes_addresses():
        found = found.with_columns(address=_as_hex(found["address_key"]))
    return with_looked_up(rows.rename({"address": "written"}), found, "written")


def _as_hex(keys: pl.Series) -> pl.Series:
    digits = keys.to_numpy().astype(">i8").tobytes().hex(" ", 8)
    return pl.Series(digits.split(), dtype=pl.String)


def _checked(rows: pl.DataFrame) -> pl.DataFrame:
    """Problems quote nothing from a line, which may hold an address that is to be hidden."""
    span = (milliseconds(datetime(year, 1, 1, tzinfo=UTC)) for year in (FIRST_YEAR, LAST_YEAR + 1))
    return rows.with_columns(
        problem=pl.coalesce(
            "problem",
            pl.when(pl.col("time").is_null())
            .then(pl.lit("its time is not like 17/May/2015:10:05:03 +0000"))
            .when(~pl.col("time").is_between(next(span), next(span), closed="left"))
            .then(pl.lit(f"its time is not within {FIRST_YEAR} to {LAST_YEAR}"))
            .when(pl.col("address").is_null())
            .then(pl.lit("its address is not an IP address")),
        )
    )


def _finished(rows: pl.DataFrame) -> pl.DataFrame:
    rows = rows.with_columns(pl.col(pl.String).fill_null(""))
    # Once for each client, since hashing is slow.
    client = ["address_key", "agent"]
    clients = rows.select(client).unique()
    pairs = clients.select(pl.concat_str(client, separator=" ")).to_series()
    clients = clients.with_columns(by_agent=_as_hex(keys_of(pairs)))
    rows = with_looked_up(rows, clients, *client).with_columns(
        visitor=pl.when(visitor="").then("by_agent").otherwise("visitor")
    )
    texts = rows.select(pl.concat_str("time", "visitor", "identity", separator=" ")).to_series()
    return rows.select(*HITS.names(), *Place._fields, fingerprint=keys_of(texts))
