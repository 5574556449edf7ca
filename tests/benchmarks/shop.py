"""Seeded shop jobs of all four kinds, for comparing solvers. `python shop.py FOLDER` writes them as request files."""

import json
import sys
from pathlib import Path
from random import Random

from jobs import Json

SEEDS = range(2)
BOARDS = [(2440, 1220), (2800, 2070), (3050, 1220), (1830, 1220)]
CONTAINER = {"kind": "vehicle", "length": 5898, "width": 2350, "height": 2392, "quantity": 1, "weight_limit": 28_180}
Outline = list[list[int]]


def bars(random: Random) -> Json:
    parts = [{"length": random.randrange(7000, 34000) / 10, "quantity": random.randint(1, 12)} for _ in range(60)]
    stocks = [{"length": 6000}, {"length": 7500, "qty": 20}, {"length": 4800, "qty": 15}]
    return {"unit": "mm", "kerf": 3, "trim": 10, "target": "waste", "stocks": stocks, "parts": parts}


def sheets(random: Random) -> Json:
    def panel() -> Json:
        size = {"width": random.randint(250, 1400), "height": random.randint(80, 650)}
        grain = {"grain_along": "width"} if random.random() < 0.4 else {}
        return {**size, **grain, "quantity": random.choice([1, 1, 2, 2, 4])}

    boards: list[Json] = [{"width": width, "height": height, "grain": "width"} for width, height in BOARDS]
    for board in boards[1:]:
        board["qty"] = random.randint(2, 5)
    parts = [panel() for _ in range(24)]
    return {"unit": "mm", "kerf": 3.2, "trim": 8, "target": "waste", "sheets": boards, "parts": parts}


def profile(random: Random) -> Outline:
    """A bracket, a gusset, a channel or a tapered plate."""
    width, height, arm = random.randint(160, 420), random.randint(120, 300), random.randint(35, 60)
    corner, far = [[0, 0], [width, 0]], width - arm
    rest = [
        [[width, arm], [arm + 25, arm + 25], [arm, height], [0, height]],
        [[width, arm], [arm, height], [0, height]],
        [[width, height], [far, height], [far, arm], [arm, arm], [arm, height], [0, height]],
        [[far, height], [arm, height]],
    ]
    return corner + random.choice(rest)


def profiles(random: Random, rows: int) -> list[Json]:
    return [{"kind": "polygon", "outline": profile(random), "quantity": random.randint(2, 6)} for _ in range(rows)]


def roll(random: Random) -> Json:
    spacing = {"part_spacing": 3, "edge_spacing": 5}
    return {"unit": "mm", **spacing, "sheets": [{"roll_width": 1250}], "typed": profiles(random, 10)}


def plates(random: Random) -> Json:
    width, height = random.randint(380, 480), random.randint(300, 360)
    hole = [[40, 40], [width - 40, 40], [width - 40, height - 40], [40, height - 40]]
    frame = {"kind": "rectangle", "width": width, "height": height, "holes": [hole], "quantity": 6}
    spacing, stock = {"part_spacing": 4, "edge_spacing": 8}, [{"width": 1000, "height": 625}]
    return {"unit": "mm", **spacing, "sheets": stock, "typed": [frame, *profiles(random, 20)]}


def cargo(random: Random) -> list[Json]:
    """A little more than a container holds."""

    def row() -> Json:
        length, width, height = random.randint(300, 1200), random.randint(250, 1000), random.randint(200, 800)
        litres = length * width * height // 10**6
        size = {"length": length, "width": width, "height": height, "turning": random.choice(["upright", "any"])}
        return {**size, "weight": litres * random.randint(2, 8) // 10, "quantity": 1 + 1700 // litres}

    return [row() for _ in range(20)]


def loose_load(random: Random) -> Json:
    return {"unit": "mm", "mode": "free", "spaces": [CONTAINER], "cargo": cargo(random)}


def stacked_load(random: Random) -> Json:
    rows = [row | {"most_above": 4 * row["weight"] + 100} for row in cargo(random)]
    return {"unit": "mm", "support": 0.8, "spaces": [CONTAINER], "cargo": rows}


def requests() -> dict[str, Json]:
    makers = [bars, sheets, roll, plates, loose_load, stacked_load]
    return {f"{make.__name__}-{seed}": make(Random(seed)) for make in makers for seed in SEEDS}


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for name, request in requests().items():
        (folder / f"{name}.json").write_text(json.dumps(request))
