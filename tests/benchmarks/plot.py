"""Draws small panels of yield against CPU time, as one SVG."""

import math
from collections.abc import Iterator
from html import escape

# CPU seconds, and yield in per cent.
Curve = list[tuple[float, float]]
COLUMNS, WIDTH, HEIGHT = 3, 290, 230
LEFT, RIGHT, TOP, BOTTOM = 52, 270, 52, 188
COLOURS = ("#0b62a4", "#c2570c")
LEAST_SECONDS, LEAST_SPAN, MOST_TICKS = 0.001, 0.2, 4


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(words)}</text>'


def yield_ticks(yields: list[float]) -> list[float]:
    span = max(max(yields) - min(yields), LEAST_SPAN)
    step = next(step for step in (0.1, 0.2, 0.5, 1, 2, 5, 10, 25) if span <= MOST_TICKS * step)
    first = math.floor(min(yields) / step)
    return [tick * step for tick in range(first, max(math.ceil(max(yields) / step), first + 1) + 1)]


def panel(title: str, curves: dict[str, Curve]) -> Iterator[str]:
    points = [(max(seconds, LEAST_SECONDS), share) for curve in curves.values() for seconds, share in curve]
    powers = [math.log10(seconds) for seconds, _ in points]
    first, last = min(powers) - 0.2, max(powers) + 0.2
    ticks = yield_ticks([share for _, share in points])

    def across(seconds: float) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log10(max(seconds, LEAST_SECONDS)) - first) / (last - first)

    def down(share: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * (share - ticks[0]) / (ticks[-1] - ticks[0])

    yield text(LEFT, 22, title, 'font-weight="bold" font-size="13"')
    for share in ticks:
        yield f'<path d="M{LEFT} {down(share):.1f}H{RIGHT}" stroke="#ddd"/>'
        yield text(LEFT - 6, down(share) + 4, f"{share:g}%", 'text-anchor="end"')
    for seconds in (digit * 10.0**power for power in range(-3, 4) for digit in (1, 3)):
        if LEFT <= across(seconds) <= RIGHT and seconds >= LEAST_SECONDS:
            yield f'<path d="M{across(seconds):.1f} {BOTTOM}v4" stroke="#888"/>'
            yield text(across(seconds), BOTTOM + 16, f"{seconds:g}", 'text-anchor="middle"')
    yield text((LEFT + RIGHT) / 2, BOTTOM + 32, "CPU seconds used", 'text-anchor="middle"')
    for place, (solver, curve) in enumerate(curves.items()):
        spots = [(f"{across(seconds):.1f}", f"{down(share):.1f}") for seconds, share in curve]
        line = " ".join(map(",".join, spots))
        yield f'<g fill="{COLOURS[place]}">'
        yield text(LEFT + 70 * place, 39, f"● {solver}" if curve else f"{solver}: no full set of plans")
        yield f'<polyline points="{line}" fill="none" stroke="{COLOURS[place]}" stroke-width="1.5"/>'
        yield from (f'<circle cx="{x}" cy="{y}" r="3"/>' for x, y in spots)
        yield "</g>"


def draw(panels: dict[str, dict[str, Curve]]) -> str:
    """Each panel has a curve for one or two solvers."""
    size = f'width="{COLUMNS * WIDTH}" height="{math.ceil(len(panels) / COLUMNS) * HEIGHT}"'
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="11" fill="#222">']
    lines += ["<title>Mean yield against CPU time</title>", f'<rect {size} fill="white"/>']
    for place, (title, curves) in enumerate(panels.items()):
        row, column = divmod(place, COLUMNS)
        lines += [f'<g transform="translate({column * WIDTH} {row * HEIGHT})">', *panel(title, curves), "</g>"]
    return "\n".join([*lines, "</svg>", ""])
