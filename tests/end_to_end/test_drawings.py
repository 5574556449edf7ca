"""The drawing tools through the real executables, with ezdxf as the other CAD program."""

import io
import json
import math

import ezdxf
import ezdxf.bbox
import pytest
from harness import CLIENTS, TOOLS, run, send


def envelope(path, **parameters):
    return {"operation": {"file_path": path, "operation": "lots", "parameters": parameters}}


def site_plan():
    document = ezdxf.new(units=ezdxf.units.M)
    for number in range(3):
        left = 20 * number
        corners = [(left, 0), (left + 20, 0), (left + 20, 30), (left, 30)]
        document.modelspace().add_lwpolyline(corners, close=True, dxfattribs={"layer": "LOT-LINES"})
        document.modelspace().add_text(f"Lot {number + 1}", dxfattribs={"layer": "LOT-NAMES", "insert": (left + 5, 9)})
    document.modelspace().add_circle((30, 40), 2.5, dxfattribs={"layer": "TREES"})
    text = io.StringIO()
    document.write(text)
    return text.getvalue()


def downloaded(answer, folder):
    redirect = send("GET", answer["download_url"])
    path = folder / "download.dxf"
    path.write_bytes(send("GET", redirect.headers["Location"]).body)
    document = ezdxf.readfile(path)
    audit = document.audit()
    assert not audit.errors and not audit.fixes
    return document


def size(document):
    return tuple(ezdxf.bbox.extents(document.modelspace().query("* !TEXT !MTEXT")).size.vec2)


def test_fastmcp_makes_the_nested_call_and_reads_a_failure_as_data(local):
    user = local.user("free")
    user.tool("upload_file", {"file_path": "/surveys/block-7.dxf", "content": site_plan()})
    calls = [["extract_parcels", envelope("/surveys/block-7.dxf", layer_pattern=glob)] for glob in ("LOT-*", "LTO-*")]
    script = [TOOLS / "fastmcp/bin/python", CLIENTS / "fast_mcp.py"]
    found, failure = json.loads(run(*script, f"{local.url}/", user.key, json.dumps(calls)))
    assert {parcel["label"]: parcel["area"] for parcel in found["parcels"]} == {f"Lot {n}": 600 for n in (1, 2, 3)}
    assert list(failure) == ["error"] and "LOT-LINES" in failure["error"]


def test_a_file_goes_up_by_a_link_and_its_conversion_comes_down_by_another(deployment, tmp_path):
    user, content = deployment.user("free"), site_plan().encode()
    link = user.tool("upload_file", {"file_path": "site.dxf", "size": len(content)})
    assert send(link["method"], link["url"], content, link["headers"]).status == 200
    document = downloaded(user.tool("convert_format", envelope("site.dxf", format="dxf", unit="mm")), tmp_path)
    assert (document.units, size(document)) == (ezdxf.units.MM, (60_000, 42_500))
    assert [circle.dxf.radius for circle in document.modelspace().query("CIRCLE")] == [2500]


def test_ezdxf_opens_what_each_tool_writes(local, tmp_path):
    user = local.user("unlimited")
    entities = [
        {"type": "rectangle", "layer": "Außen", "width": 10, "height": 6},
        {"type": "circle", "center": [2, 3], "radius": 1},
        {"type": "arc", "center": [5, 3], "radius": 1, "start_angle": 270, "end_angle": 45, "layer": "ETCH"},
        {"type": "ellipse", "center": [8, 3], "width": 1, "height": 2, "layer": "ETCH"},
        {"type": "spline", "points": [[1, 1], [4, 0.5], [6, 1]], "layer": "ETCH"},
        {"type": "text", "text": "Деталь 1\nsecond line", "position": [1, 5], "height": 0.2},
    ]
    made = user.tool("create_2d_geometry", envelope(None, entities=entities, unit="in", output_name="plate.dxf"))
    plate = made["output_file"]
    as_svg = user.tool("convert_format", envelope(plate, format="svg"))["output_file"]
    bite = [{"type": "rectangle", "position": [9.5, -1], "width": 2, "height": 8}]
    tool = user.tool("create_2d_geometry", envelope(None, entities=bite, unit="in"))["output_file"]
    for answer, wanted_size, radius in [
        (made, (10, 6), 1),
        (user.tool("convert_format", envelope(as_svg, format="dxf")), (10, 6), 1),
        (user.tool("validate_geometry", envelope(plate, repair=True)), (10, 6), 1),
        (user.tool("modify_geometry", envelope(plate, operation="rotate", angle=90)), (6, 10), 1),
        (user.tool("modify_geometry", envelope(plate, operation="offset", distance=0.25)), (10.5, 6.5), 0.75),
        (user.tool("perform_boolean_operations", envelope(plate, operation="cut", tool_files=[tool])), (9.5, 6), 1),
    ]:
        document = downloaded(answer, tmp_path)
        assert (document.units, size(document)) == (ezdxf.units.IN, pytest.approx(wanted_size, abs=1e-3))
        (circle,) = document.modelspace().query("CIRCLE")
        assert math.isclose(circle.dxf.radius, radius) and "Außen" in document.layers
