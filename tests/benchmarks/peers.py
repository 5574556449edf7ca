"""Solves the request on standard input with a public solver, in the Python that has `tests/tools/peers.txt`.

Each better plan is one line of JSON: the CPU seconds so far, and layouts as `check_plan` takes them.
"""

import json
import math
import os
import signal
import sys
import time
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import spyrrow
from jobs import Json
from packingsolver import box, irregular, onedimensional, rectangleguillotine
from peer_rules import ROWS, SPYRROW, kind_of, peer_for

SIDES = ("length", "width", "height")
NEST_ANGLES = {"fixed": [0.0], "half": [0.0, 180.0], "quarter": [0.0, 90.0, 180.0, 270.0], "any": None}
LOAD_TURNS = {"fixed": ["XYZ"], "upright": ["XYZ", "YXZ"], "any": ["XYZ", "YXZ", "ZYX", "YZX", "XZY", "ZXY"]}
# The peers round nests more coarsely than the checker allows, so their gaps grow by this share of the stock's width.
ROUNDING_MARGIN = 1e-5
# Gives the placements on one of PackingSolver's bins.
Reader = Callable[[Any], list[Json]]


def tell(started: float, layouts: list[Json]) -> None:
    print(json.dumps({"seconds": time.process_time() - started, "layouts": layouts}), flush=True)


class Grid:
    """A request's lengths as whole numbers. Each side gains one kerf, so that neighbours simply touch."""

    def __init__(self, request: Json) -> None:
        self.request = request
        self.stocks, self.parts = (request[rows] for rows in ROWS[kind_of(request)])
        self.kerf, self.trim = (Fraction(str(request.get(field, 0))) for field in ("kerf", "trim"))
        sides = [side for row in self.stocks + self.parts for side in self.sides(row)]
        self.scale = math.lcm(*(length.denominator for length in [*sides, self.kerf, self.trim]))

    def sides(self, row: Json) -> list[Fraction]:
        return [Fraction(str(row[side])) for side in SIDES if side in row]

    def part(self, row: Json) -> list[int]:
        return [int((side + self.kerf) * self.scale) for side in self.sides(row)]

    def stock(self, row: Json) -> list[int]:
        return [side - int(2 * self.trim * self.scale) for side in self.part(row)]

    def place(self, steps: int) -> float:
        return float(Fraction(steps, self.scale) + self.trim)

    def supply(self, row: Json) -> Json:
        """What a stock row costs by the request's target, and its count."""
        costs = {"waste": math.prod(self.sides(row)), "cost": row.get("cost", 0)}
        pieces = sum(int(part["quantity"]) for part in self.parts)
        count = pieces if count_of(row) is None else count_of(row)
        return {"cost": float(costs.get(self.request.get("target", ""), 1)), "copies": count}


def count_of(stock: Json) -> int | None:
    count = stock.get("qty", stock.get("quantity"))
    return None if count in (None, "") else int(count)


def state_bars(builder: Any, grid: Grid) -> Reader:
    for row in grid.stocks:
        builder.add_bin_type(*grid.stock(row), **grid.supply(row))
    for row in grid.parts:
        builder.add_item_type(*grid.part(row), copies=int(row["quantity"]))
    return lambda bar: [{"item": piece.item_type_id, "start": grid.place(piece.start)} for piece in bar.items]


def grain_side(part: Json, sheet_grain: str | None) -> str | None:
    """The side of a part that must lie along the sheet's grain. It is the width, unless the part says otherwise."""
    side = str(part.get("grain_along", "none" if "rotate" in part else "width"))
    return None if sheet_grain in (None, "none") or side == "none" else side


def state_sheets(builder: Any, grid: Grid) -> Reader:
    if stages := grid.request.get("stages", 3):
        builder.set_number_of_stages(int(stages))
    else:
        builder.set_number_of_stages_unlimited()
    builder.set_cut_type(rectangleguillotine.CutType.NonExact)
    builder.set_first_stage_orientation(rectangleguillotine.CutOrientation.Any)
    for row in grid.stocks:
        builder.add_bin_type(*grid.stock(row), **grid.supply(row))
    grain = grid.stocks[0].get("grain")
    for row in grid.parts:
        along = grain_side(row, grain)
        size = grid.part(row)[:: -1 if along and along != grain else 1]
        builder.add_item_type(*size, oriented=bool(along) or not row.get("rotate", True), copies=int(row["quantity"]))

    def placement(node: Any) -> Json:
        row = grid.parts[node.item_type_id]
        along = grain_side(row, grain)
        rotated = along != grain if along else node.r - node.l != grid.part(row)[0]
        return {"item": node.item_type_id, "x": grid.place(node.l), "y": grid.place(node.b), "rotated": rotated}

    return lambda sheet: [placement(node) for node in sheet.nodes if node.d > 0 and node.item_type_id >= 0]


def state_load(builder: Any, grid: Grid) -> Reader:
    for row in grid.stocks:
        limit = float(row["weight_limit"]) if "weight_limit" in row else None
        builder.add_bin_type(*grid.stock(row), maximum_weight=limit, **grid.supply(row))
    for row in grid.parts:
        turns = [box.Rotation[name] for name in LOAD_TURNS[row.get("turning", "upright")]]
        weight = float(row.get("weight", 0))
        builder.add_item_type(*grid.part(row), rotations=turns, weight=weight, copies=int(row["quantity"]))

    def placement(unit: Any) -> Json:
        given = dict(zip("XYZ", (grid.parts[unit.item_type_id][side] for side in SIDES), strict=True))
        size = {side: given[axis] for side, axis in zip(SIDES, unit.rotation.name, strict=True)}
        return {"item": unit.item_type_id, **{axis: grid.place(getattr(unit, axis)) for axis in "xyz"}, **size}

    return lambda space: [placement(unit) for unit in space.items]


def anticlockwise(corners: list[list[Any]]) -> list[tuple[float, float]]:
    ring = [(float(x), float(y)) for x, y in corners]
    twice_area = sum(a[0] * b[1] - a[1] * b[0] for a, b in zip(ring, ring[1:] + ring[:1], strict=True))
    return ring if twice_area > 0 else ring[::-1]


def outline(row: Json) -> list[tuple[float, float]]:
    width, height = row.get("width"), row.get("height")
    return anticlockwise(row.get("outline") or [[0, 0], [width, 0], [width, height], [0, height]])


def gaps(request: Json, width: float) -> list[float]:
    """Between parts, and to the edge."""
    return [float(request.get(field, 0)) + ROUNDING_MARGIN * width for field in ("part_spacing", "edge_spacing")]


def state_nest(builder: Any, grid: Grid) -> Reader:
    between, to_edge = gaps(grid.request, float(grid.stocks[0]["width"]))
    builder.set_item_item_minimum_spacing(between)
    for row in grid.stocks:
        builder.add_bin_type(irregular.build_shape(outline(row)), item_bin_minimum_spacing=to_edge, **grid.supply(row))
    for row in grid.parts:
        holes = [irregular.build_shape(anticlockwise(hole)) for hole in row.get("holes", [])]
        angles = NEST_ANGLES[row.get("turning", "quarter")]
        turns = [(angle, angle, False) for angle in angles] if angles else [(0, 360, False)]
        shape = irregular.ShapeWithHoles(irregular.build_shape(outline(row)), holes)
        builder.add_item_type(shape, allowed_rotations=turns, copies=int(row["quantity"]))
    return lambda sheet: [
        {"item": part.item_type_id, "x": part.bl_corner.x, "y": part.bl_corner.y, "rotation": part.angle}
        for part in sheet.items
    ]


def run_packing_solver(request: Json) -> None:
    kind, grid = kind_of(request), Grid(request)
    library, state = {
        "linear": (onedimensional, state_bars),
        "sheet": (rectangleguillotine, state_sheets),
        "nest": (irregular, state_nest),
        "load": (box, state_load),
    }[kind]
    builder, aims = library.InstanceBuilder(), library.Objective
    if not request.get("strict", kind != "load") and None not in map(count_of, grid.stocks):
        builder.set_objective(aims.Knapsack)
    else:
        builder.set_objective(aims.BinPacking if len(grid.stocks) == 1 else aims.VariableSizedBinPacking)
    read, started = state(builder, grid), time.process_time()

    def hear(output: Any) -> None:
        bins = output.solution.number_of_different_bins
        used = map(output.solution.bin, range(bins() if callable(bins) else bins))
        layouts = [{"stock": one.bin_type_id, "count": one.copies, "placements": read(one)} for one in used]
        tell(started, [layout for layout in layouts if layout["placements"]])

    settings = library.OptimizeParameters()
    settings.verbosity_level, settings.new_solution_callback = 0, hear
    # Its own limit is on the wall clock, and it runs many threads. This timer ends the process by their CPU time.
    signal.setitimer(signal.ITIMER_PROF, request["search_seconds"])
    hear(library.optimize(builder.build(), settings))


def run_spyrrow(request: Json) -> None:
    """It takes whole seconds on the wall clock, and keeps one gap both between parts and to the edge."""
    width = float(request["sheets"][0]["roll_width"])
    between, to_edge = gaps(request, width)
    shift = to_edge - between
    items = [
        spyrrow.Item(str(place), outline(row), int(row["quantity"]), NEST_ANGLES[row.get("turning", "quarter")])
        for place, row in enumerate(request["typed"])
    ]
    seconds, started = math.ceil(request["search_seconds"]), time.process_time()
    settings = spyrrow.StripPackingConfig(
        early_termination=False, min_items_separation=between, total_computation_time=seconds, num_workers=1, seed=1
    )
    placements = []
    for part in spyrrow.StripPackingInstance("roll", width - 2 * shift, items).solve(settings).placed_items:
        x, y = (place + shift for place in part.translation)
        placements.append({"item": int(part.id), "x": x, "y": y, "rotation": part.rotation})
    tell(started, [{"stock": 0, "placements": placements}])


if __name__ == "__main__":
    given = json.load(sys.stdin)
    (run_spyrrow if peer_for(given) == SPYRROW else run_packing_solver)(given)
    os._exit(0)  # PackingSolver's threads can outlive its answer.
