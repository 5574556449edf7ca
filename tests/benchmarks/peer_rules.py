"""Says which public solver can take a request, by the fields that `peers.py` can state in its terms."""

import re
from collections.abc import Iterator

from jobs import Json

PACKING_SOLVER, SPYRROW = "PackingSolver", "spyrrow"
# For each kind, the names of its stock rows and its part rows.
ROWS = {
    "linear": ("stocks", "parts"),
    "sheet": ("sheets", "parts"),
    "nest": ("sheets", "typed"),
    "load": ("spaces", "cargo"),
}
# What may stand in a request, in a stock row and in a part row.
COMMON = ("unit name v strict detail search_seconds target", "label cost qty quantity", "label quantity")
FIELDS = {
    "linear": ("kerf trim", "length", "length"),
    "sheet": ("kerf trim stages", "width height grain", "width height rotate grain_along"),
    "nest": ("part_spacing edge_spacing", "width height roll_width", "kind width height outline holes turning"),
    "load": ("mode", "kind length width height weight_limit", "length width height weight turning"),
}
NUMBERS = {"kerf", "trim", "part_spacing", "edge_spacing", "length", "width", "height", "roll_width", "weight"}
TARGETS = {None, "bars", "sheets", "spaces", "waste", "cost"}


def kind_of(request: Json) -> str:
    marks = {"stocks": "linear", "cargo": "load", "typed": "nest", "library": "nest"}
    return next((kind for field, kind in marks.items() if field in request), "sheet")


def peer_for(request: Json) -> str:
    return SPYRROW if any("roll_width" in row for row in request.get("sheets", [])) else PACKING_SOLVER


def unstated_rules(request: Json) -> Iterator[str]:
    """Each rule of a valid request that its peer would not be told."""
    kind = kind_of(request)
    stocks, parts = (request.get(rows, []) for rows in ROWS[kind])
    for rows, common, own in zip(([request], stocks, parts), COMMON, FIELDS[kind], strict=True):
        known = {*common.split(), *own.split(), *ROWS[kind]}
        for field, value in (entry for row in rows for entry in row.items()):
            if field not in known:
                yield field
            elif field in NUMBERS and not re.fullmatch(r"\d+(\.\d+)?", str(value)):
                yield f"{field} {value}"
    if request.get("target") not in TARGETS:
        yield f"target {request['target']}"
    if kind == "load" and request.get("mode") != "free":
        yield "stacking"
    if request.get("stages") in (1, "1") or len({row.get("grain") for row in stocks}) > 1:
        yield "one stage, or mixed grains"
    if kind == "sheet" and any("grain_along" in part for part in parts) and not any("grain" in row for row in stocks):
        yield "an assumed grain"
    if kind == "nest" and any(part["kind"] == "circle" for part in parts):
        yield "circles"
    if peer_for(request) == SPYRROW and (len(stocks) > 1 or any(part.get("holes") for part in parts)):
        yield "holes, or more stock than a roll"
