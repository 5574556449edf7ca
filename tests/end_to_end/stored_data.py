"""Data as releases stored it, in a data folder or in a table and a bucket. Every later release must open it.

To add a release's, run this with its executables and a new name:

    tests/run python tests/end_to_end/stored_data.py folder format-3
    tests/run python tests/end_to_end/stored_data.py table format-3-table
"""

import json
import os
import shutil
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import boto3
from export_content import content_of
from harness import ROOT, Deployment, User, serve

FIXTURES = ROOT / "tests/stored"
RING = """<svg xmlns="http://www.w3.org/2000/svg" width="90mm" height="90mm" viewBox="0 0 90 90">
<circle cx="45" cy="45" r="40"/><circle cx="45" cy="45" r="9"/></svg>"""
CARTON = {"kind": "carton", "label": "Boîte", "length": 400, "width": 300, "height": 250}
QUICKLY = {"unit": "mm", "search_seconds": 0.1}

# These leave out all that they can, and their plans depend on what the release then assumes: the kerf, the spacing,
# the target, the least offcut, the grain, how materials match, and what may stand on what.
BARS = QUICKLY | {
    "stocks": [{"length": 2400, "cost": 3.5}, {"length": 4800, "cost": 9}],
    "parts": [
        {"length": 600, "quantity": 4, "material": "Oak"},
        {"length": 1190, "quantity": 4, "material": "oak"},
    ],
}
SHEETS = QUICKLY | {
    "sheets": [{"width": 1200, "height": 800, "grain": "width", "cost": 20}],
    "parts": [
        {"width": 800, "height": 300, "quantity": 4, "label": "Door"},
        {"width": 390, "height": 795, "quantity": 3, "rotate": False},
    ],
}
NEST = QUICKLY | {
    "sheets": [{"width": 200, "height": 200, "cost": 9}, {"width": 100, "height": 100, "cost": 1}],
    "typed": [{"kind": "rectangle", "width": 100, "height": 100, "quantity": 4}],
}
LOAD = QUICKLY | {
    "spaces": [{"kind": "pallet", "length": 1200, "width": 800, "height": 700, "cost": 12}],
    "cargo": [
        {"length": 600, "width": 400, "height": 400, "weight": 2, "quantity": 4},
        {"length": 600, "width": 400, "height": 300, "weight": 90, "quantity": 2},
    ],
    "then": {"spaces": [{"kind": "vehicle", "length": 3000, "width": 1700, "height": 1000, "cost": 80}]},
}

MITRED = {"length": 1520, "quantity": 4, "angles": {"start": 45, "end": -45}, "depth": 50, "flip": "any"}
RACK = {"unit": "mm", "sheets": [{"width": 1200, "height": 800, "qty": 5, "cost": 20, "location": "Rack A"}]}
SAW = {"type": "saw", "unit": "mm", "name": "Panel saw", "kerf": 4.4, "trim": 10}


def finish(user, job):
    for _ in range(6):
        if job["status"] in ("queued", "running"):
            job = user.tool("job_status", {"id": job["id"], "wait_seconds": 20})
    assert job["status"] == "done", job
    return job


def fill_the_shop(user):
    """A default saw, and a plan from the store that is quoted, reserved and partly cut."""
    assert user.send("PUT", "/v1/machines/saw", SAW).status == 200
    assert user.send("PUT", "/v1/machines/saw/default", {"default_for": ["sheet"]}).status == 200
    user.tool("add_stock", RACK)

    parts = [{"width": 700, "height": 500, "quantity": 3, "label": "Shelf"}]
    plan = user.tool("solve_sheet", QUICKLY | {"name": "Shelves", "from_stock": True, "parts": parts})["id"]
    user.tool("quote_plan", {"id": plan, "currency": "EUR", "setup": "25", "markup_percent": 40})
    user.tool("record_plan", {"id": plan, "action": "reserve"})
    user.tool("record_plan", {"id": plan, "action": "cut", "layouts": [{"layout": 1, "count": 1}]})


def fill(user):
    """Stores one of everything. Returns the figures that NEST is planned with."""
    user.tool("upload_file", {"file_path": "drawings/ring.svg", "content": RING})
    library = user.tool("import_parts", {"file_path": "drawings/ring.svg"})["library"]
    user.send("POST", "/v1/spaces", CARTON | {"unit": "mm"})

    user.tool("solve_linear", BARS)
    user.tool("solve_linear", QUICKLY | {"stocks": [{"length": 6000}], "parts": [MITRED]})
    user.tool("solve_sheet", SHEETS)
    fill_the_shop(user)
    finish(user, user.tool("start_nest", QUICKLY | {"sheets": [{"width": 200, "height": 90}], "library": library}))
    finish(user, user.tool("start_load", LOAD))
    nested = finish(user, user.tool("start_nest", NEST))
    return user.tool("plan_report", {"id": nested["id"]})["figures"]


def read_back(user, path):
    """Without links, which are made afresh, and the built-in spaces, which aren't stored."""
    if "/exports/" in path:
        reply = user.send("GET", path)
        assert reply.status == 200, reply.body
        return content_of(path.rsplit("/", 1)[1], reply.body)

    answer = user.send("GET", path).json()
    answer.pop("exports", None)
    return answer | ({"spaces": answer["spaces"][:1]} if "spaces" in answer else {})


def read_everything(user):
    paths = ["/v1/plans", "/v1/jobs?status=done", "/v1/parts", "/v1/spaces", "/v1/files"]
    paths += ["/v1/machines", "/v1/stock?unit=mm", "/v1/stock-ledger?unit=mm"]
    for plan in user.send("GET", "/v1/plans").json()["plans"]:
        path = f"/v1/plans/{plan['id']}"
        paths.append(f"{path}?detail=full")
        paths += [f"{path}/record"] if plan.get("name") == "Shelves" else []
        paths += [f"{path}/exports/{name}" for name in user.send("GET", path).json()["exports"]]
    return {path: read_back(user, path) for path in paths}


def write_expected(folder, user, answers, job, figures):
    expected = {
        "user": asdict(user) | {"url": ""},
        "written": int(time.time()),
        "answers": answers,
        "queued": {"id": job["id"], "figures": figures},
    }
    (folder / "expected.json").write_text(json.dumps(expected) + "\n")


def open_database(data):
    return closing(sqlite3.connect(data / "kerfline.sqlite", isolation_level=None))


def write_folder(folder):
    data = folder / "data"
    with serve(data) as server, open_database(data) as database:
        user = server.user("bench")
        figures = fill(user)
        # Hides the next job's message from the workers, so that the job stays queued.
        database.execute("CREATE TRIGGER hide AFTER INSERT ON queue BEGIN UPDATE queue SET hidden_until = 1 << 40; END")
        job = user.tool("start_nest", NEST)

    # Reading caches the exports, so it is done on a copy.
    with tempfile.TemporaryDirectory() as scratch, serve(shutil.copytree(data, Path(scratch) / "data")) as server:
        answers = read_everything(User(**asdict(user) | {"url": server.url}))

    with open_database(data) as database:
        database.executescript("DROP TRIGGER hide; UPDATE queue SET hidden_until = 0; VACUUM")
    (data / "start.lock").unlink()
    (data / "reserve").unlink()
    write_expected(folder, user, answers, job, figures)


def write_table(folder):
    table, bucket = os.environ["KERFLINE_STACK_TABLE"], os.environ["KERFLINE_STACK_BUCKET"]
    user = Deployment(os.environ["KERFLINE_STACK_URL"], ["--table", table]).user("bench")
    figures = fill(user)

    functions = boto3.client("lambda")
    for mapping in functions.list_event_source_mappings()["EventSourceMappings"]:
        functions.delete_event_source_mapping(UUID=mapping["UUID"])
    job = user.tool("start_nest", NEST)

    items = boto3.client("dynamodb").scan(TableName=table)["Items"]
    objects = {it.key: it.get()["Body"].read().decode() for it in boto3.resource("s3").Bucket(bucket).objects.all()}
    folder.mkdir()
    (folder / "stack.json").write_text(json.dumps({"items": items, "objects": objects}) + "\n")
    write_expected(folder, user, read_everything(user), job, figures)


if __name__ == "__main__":
    {"folder": write_folder, "table": write_table}[sys.argv[1]](FIXTURES / sys.argv[2])
