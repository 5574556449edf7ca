"""Arguments with which each operation succeeds, and the plans, parts and files that they name."""

import json
from pathlib import Path

import jobs
from jobs import Json
from server import Server

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
CARTON = {"unit": "mm", "kind": "carton", "length": 400, "width": 300, "height": 200}
SAW = {"type": "saw", "unit": "mm", "kerf": 3}
PRICES = [{"per_metre": 4}, {"per_square_metre": 12}]
PLATE = [
    {"type": "rectangle", "layer": "CUT", "width": 120, "height": 60},
    {"type": "circle", "layer": "CUT", "center": [20, 30], "diameter": 8.5},
    {"type": "text", "layer": "NOTES", "text": "Plate", "position": [50, 25], "height": 8},
]
BOARD = {"shape": "box", "size": [600, 300, 18]}


def planning_requests() -> dict[str, Json]:
    """A quick one of each kind, by the route that plans it."""
    names = {"/v1/linear/solve": "garden-gate", "/v1/sheet/solve": "kitchen", "/v1/nests": "brackets"}
    requests = {route: json.loads((EXAMPLES / f"{name}.json").read_text()) for route, name in names.items()}
    requests["/v1/loads"] = jobs.pallets_into_trucks(3, 20, 1)
    return {route: request | {"search_seconds": 0.05} for route, request in requests.items()}


def cad_samples(drawing: str, solid: str) -> dict[str, list[Json]]:
    def new(**parameters: object) -> list[Json]:
        return [{"operation": {"operation": "", "parameters": parameters}}]

    def on(*paths: str, **parameters: object) -> list[Json]:
        return [{"operation": {"file_path": path, "operation": "", "parameters": parameters}} for path in paths]

    either = ["analyze_cad_file", "query_entities", "measure_geometry", "validate_geometry", "render_preview"]
    flat = ["list_layers", "extract_text", "extract_blocks", "extract_parcels"]
    return {
        **{tool: on(drawing, solid) for tool in [*either, "extract_cut_parts"]},
        **{tool: on(drawing) for tool in flat},
        "list_supported_formats": [{}],
        "compare_files": on(drawing, other_file_path=drawing) + on(solid, other_file_path=solid),
        "convert_format": on(drawing, format="svg") + on(solid, format="stl"),
        "modify_geometry": on(drawing, solid, operation="scale", factor=2),
        "perform_boolean_operations": on(drawing, operation="union", tool_files=[drawing]),
        "create_2d_geometry": new(entities=PLATE),
        "create_3d_geometry": new(**BOARD),
        "create_assembly": new(components=[BOARD | {"name": "Top"}, {"name": "Side", "file_path": solid}]),
        "create_section": on(solid, plane="xy"),
    }


def cut_answer(server: Server) -> Json:
    """Where the rest of an answer starts that was too long for a chat."""
    rows = "".join(f"A rail with a long name {row},{1000 + row},1\n" for row in range(1000))
    call = {"name": "read_cut_list", "arguments": {"content": f"Label,Length,Qty\n{rows}", "unit": "mm"}}
    answer = server.send("POST", "/", {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})
    more = answer["result"]["structuredContent"]["more"]
    return {"id": more["id"], "path": more["omitted"][0]["path"], "from": more["omitted"][0]["from"]}


def samples(server: Server) -> dict[str, list[Json]]:
    """By the operation's name. What is deleted is made for that alone."""
    requests = planning_requests()
    bars, sheets, nest, load = requests.values()
    plans = [server.solve(route, request)["id"] for route, request in [*requests.items(), ("/v1/linear/solve", bars)]]
    nest_job, load_job = (job["id"] for job in reversed(server.send("GET", "/v1/jobs")["jobs"]))
    spare_job = server.send("POST", "/v1/loads", load)["id"]
    server.send("POST", f"/v1/jobs/{spare_job}/stop")
    drawing, spare_file = (server.cad("create_2d_geometry", None, entities=PLATE[:count])[1] for count in (3, 1))
    solid = server.cad("create_3d_geometry", None, **BOARD)[1]["output_file"]
    part, spare_part = (
        server.send("POST", "/v1/parts/import", {"file_path": made["output_file"]})["parts"][0]["id"]
        for made in (drawing, spare_file)
    )
    for path in ("kept.txt", "spare.txt"):
        server.upload(path, b"text")
    layouts = server.send("GET", f"/v1/plans/{plans[0]}?detail=full")["layouts"]
    rows = {"unit": "mm", "bars": [{"length": 6000, "qty": 2}, {"length": 900, "use_first": True}]}
    row, spare_row = (bar["id"] for bar in server.send("POST", "/v1/stock", rows)["bars"])
    return {
        **cad_samples(drawing["output_file"], solid),
        **{name: [{"page": 1}] for name in ["list_parts", "list_jobs", "list_spaces", "list_plans", "list_files"]},
        **{name: [bars] for name in ["validate_linear", "solve_linear"]},
        **{name: [sheets] for name in ["validate_sheet", "solve_sheet"]},
        **{name: [{"id": nest_job}, {"id": load_job}] for name in ["job_status", "stop_job"]},
        "start_nest": [nest],
        "start_load": [load],
        "read_cut_list": [{"content": path.read_text(), "unit": "mm"} for path in sorted(EXAMPLES.glob("*.csv"))],
        "import_parts": [{"file_path": drawing["output_file"]}],
        "change_part": [{"id": part, "label": "Plate"}],
        "delete_part": [{"id": spare_part}],
        "delete_job": [{"id": spare_job}],
        "save_space": [CARTON],
        "replace_space": [CARTON | {"id": "carton"}],
        "delete_space": [{"id": server.send("POST", "/v1/spaces", CARTON)["id"]}],
        "list_machines": [{"page": 1}],
        "save_machine": [SAW],
        "replace_machine": [SAW | {"id": "saw"}],
        "choose_default_machine": [{"id": server.send("POST", "/v1/machines", SAW)["id"], "default_for": []}],
        "delete_machine": [{"id": server.send("POST", "/v1/machines", SAW)["id"]}],
        "quote_plan": [{"id": plan, "currency": "EUR", "materials": PRICES} for plan in plans[:3]],
        "plan_report": [{"id": plan, "detail": "full", "page": 1, "drawings_from": 1} for plan in plans[:-1]],
        "check_plan": [{"kind": "linear", "request": bars, "layouts": given} for given in (layouts, layouts * 2)],
        "add_stock": [rows],
        **{name: [{"page": 1}] for name in ["list_stock", "list_ledger"]},
        "read_stock_row": [{"id": row}],
        "correct_stock_row": [{"id": row, "location": "Rack A"}],
        "delete_stock_row": [{"id": spare_row}],
        "export_stock": [{"format": "xlsx"}],
        "record_plan": [{"id": plans[0], "action": "cut"}],
        "read_plan_record": [{"id": plans[0]}],
        "delete_plan": [{"id": plans[-1]}],
        "export": [{"id": plans[0], "format": "csv"}],
        "upload_file": [{"file_path": "small.txt", "content": "text"}, {"file_path": "large.dxf", "size": 5_000_000}],
        "get_file": [{"path": "kept.txt"}],
        "put_file": [{"path": "new.txt", "body": "text"}],
        "delete_file": [{"path": "spare.txt"}],
        "read_more": [cut_answer(server)],
        "usage": [{}],
    }
