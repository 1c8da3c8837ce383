"""Whose hit a line is, when the server stood behind a proxy or CDN."""

import re

import polars as pl

from blogrec.core.files import BadInput
from blogrec.core.proxies import client_behind, parse_address


def with_clients(rows: pl.DataFrame) -> pl.DataFrame:
    """Where `address` lists hops, the nearest last, it becomes the client's."""
    lists = rows.filter(pl.col("address").str.contains(",", literal=True))["address"]
    if lists.is_empty():
        return rows
    clients, unheeded = {}, []
    for text in lists.unique():
        *hops, last = text.split(",")
        if not (peer := parse_address(last)):
            continue
        hops = [hop for hop in hops if not _is_upstream(hop)]
        client = client_behind(peer, hops)
        clients[text] = str(client)
        if client == peer and any(parse_address(hop) not in (None, peer) for hop in hops):
            unheeded.append(text)
    # Some visitors' own proxies forward too, but never most visitors'.
    if lists.is_in(unheeded).sum() * 2 >= len(rows):
        raise BadInput(
            "most lines came through a proxy or CDN, whose clients would count as one visitor. "
            "Put its addresses in BLOGREC_TRUSTED_PROXIES, so that the forwarded ones count.",
            line=rows.filter(pl.col("address").is_in(unheeded))["number"][0],
        )
    return rows.with_columns(pl.col("address").replace(clients))


def _is_upstream(text: str) -> bool:
    """Custom formats put the application's own `127.0.0.1:8000` where the header would be."""
    address = parse_address(text)
    return bool(address and not address.is_global and re.search(r"(\.\d+|\]):\d+$", text))
