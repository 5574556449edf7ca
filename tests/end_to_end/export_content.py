"""What an export says, as JSON that stays the same when only its encoding or its wording changes."""

import csv
import io
import json
import re
import zipfile
from hashlib import sha256
from xml.etree import ElementTree

import ezdxf
import pypdf


def content_of(name, body):
    """`name` is the export's format."""
    if name in ("dxf", "dxf_r12", "cut_svg") and zipfile.is_zipfile(io.BytesIO(body)):
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            return {file: READERS[name](archive.read(file)) for file in archive.namelist()}
    return READERS[name](body)


def numbers_in(text):
    """Pages for people may be reworded, but every size, count and price on them stays. As a dict, so more may come."""
    return {f"{float(number):g}": True for number in re.findall(r"\d+(?:\.\d+)?", text)}


def pdf_numbers(body):
    return numbers_in(" ".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(body)).pages))


def svg_numbers(body):
    return numbers_in(" ".join(ElementTree.fromstring(body).itertext()))


def csv_rows(body):
    return list(csv.DictReader(io.StringIO(body.decode("utf-8-sig"))))


def workbook_numbers(body):
    """Those of each worksheet, in order. A cell with a type holds text or a truth value."""
    with zipfile.ZipFile(io.BytesIO(body)) as archive:
        names = [name for name in archive.namelist() if name.startswith("xl/worksheets/sheet")]
        sheets = {name: ElementTree.fromstring(archive.read(name)) for name in names}
    return {
        name: " ".join(cell[0].text for cell in sheet.iterfind(".//{*}c") if "t" not in cell.attrib)
        for name, sheet in sheets.items()
    }


def svg_shapes(body):
    return [shape.attrib for shape in ElementTree.fromstring(body).iter()]


def dxf_shapes(body):
    shapes = []
    for entity in ezdxf.read(io.StringIO(body.decode(), newline=None)).modelspace():
        if entity.dxftype() == "CIRCLE":
            numbers = [*entity.dxf.center.vec2, entity.dxf.radius]
        elif entity.dxftype() == "LINE":
            numbers = [*entity.dxf.start.vec2, *entity.dxf.end.vec2]
        elif entity.dxftype() == "POLYLINE":
            numbers = [number for vertex in entity.vertices for number in vertex.format("xyb")]
        else:
            numbers = [number for vertex in entity.get_points("xyb") for number in vertex]
        shapes.append(f"{entity.dxf.layer} {entity.dxftype()} " + " ".join(f"{number:.4f}" for number in numbers))
    return shapes


def glb_geometry(body):
    """A digest of the binary chunk, which follows the JSON one."""
    json_length = int.from_bytes(body[12:16], "little")
    return sha256(body[20 + json_length :]).hexdigest()


READERS = {
    "pdf": pdf_numbers,
    "labels": pdf_numbers,
    "packing_list": pdf_numbers,
    "quote": pdf_numbers,
    "svg": svg_numbers,
    "csv": csv_rows,
    "xlsx": workbook_numbers,
    "saw_csv": csv_rows,
    "cut_svg": svg_shapes,
    "dxf": dxf_shapes,
    "dxf_r12": dxf_shapes,
    "glb": glb_geometry,
    "json": json.loads,
}
