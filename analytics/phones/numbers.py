"""Mainland China's mobile numbers: whose they are, and how they are masked."""

import re

UNKNOWN = "Unknown"
# Only 170, which is shared among resellers, needs a fourth digit.
PREFIXES = {
    "China Mobile": (
        *(134, 135, 136, 137, 138, 139, 147, 150, 151, 152, 157, 158, 159, 172, 178),
        *(182, 183, 184, 187, 188, 195, 197, 198, 1703, 1705, 1706),
    ),
    "China Unicom": (
        *(130, 131, 132, 145, 155, 156, 166, 167, 171, 175, 176, 185, 186, 196),
        *(1704, 1707, 1708, 1709),
    ),
    "China Telecom": (133, 153, 173, 177, 180, 181, 189, 190, 191, 193, 199, 1700, 1701, 1702),
    "China Broadnet": (192,),
}
CARRIERS = (UNKNOWN, *PREFIXES)

_NUMBER = re.compile(r"(?<!\d)((?:(?:00)?86[ -]?)?[1１]\d\d)(?:[ .-]?\d){6}([ .-]?\d\d)(?!\d)")


def masked(text: str) -> str:
    """The text without digits 4 to 9 of any number in it."""
    return _NUMBER.sub(r"\1******\2", text)
