"""The shades of an accent color, each readable on every background that it meets."""

import colorsys
from collections.abc import Iterable

# WCAG 2 level AA, for text.
_CONTRAST = 4.5
# Of the backgrounds in tokens.css, the hardest to be read on: --sunken.
_LIGHT_GROUND, _DARK_GROUND = "#f2f3f0", "#222826"


def accent_css(accent: str) -> str:
    """Keeps the hue, and changes the lightness only as far as reading needs."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*_channels(accent))

    def shade(level: float, strength: float = 1) -> str:
        channels = colorsys.hls_to_rgb(hue, min(max(level, 0), 1), saturation * strength)
        return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)

    def tokens(ground: str, soft: str, on_accent: str, step: float) -> str:
        level = lightness
        while not _is_readable(shade(level), (ground, soft, on_accent)):
            level += step
        return (
            f":root {{ --accent: {shade(level)}; --accent-hover: {shade(level + 8 * step)}; "
            f"--accent-soft: {soft}; --on-accent: {on_accent}; }}"
        )

    light = tokens(_LIGHT_GROUND, shade(0.94, 0.6), "#ffffff", -0.01)
    dark = tokens(_DARK_GROUND, shade(0.14, 0.4), shade(0.07), 0.01)
    return (
        f"{light}\n@media (prefers-color-scheme: dark) {{ {dark} }}\n"
        '.emblem:not([class*="tint-"]) { background: var(--accent-soft); color: var(--accent); }\n'
    )


def _is_readable(color: str, grounds: Iterable[str]) -> bool:
    pairs = (sorted((_luminance(color), _luminance(ground))) for ground in grounds)
    return all((lighter + 0.05) / (darker + 0.05) >= _CONTRAST for darker, lighter in pairs)


def _luminance(color: str) -> float:
    red, green, blue = (
        value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4
        for value in _channels(color)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _channels(color: str) -> list[float]:
    return [byte / 255 for byte in bytes.fromhex(color[1:])]
