"""Times the drawing tools of a release build, under the api function's caps, and fails where one misses its target."""

import io
import random
import sys
import tempfile
import time
from pathlib import Path

from ezdxf.filemanagement import new, readfile
from server import Server, report, serve

API_FUNCTION_CAPS = {"AWS_LAMBDA_FUNCTION_MEMORY_SIZE": "1769", "KERFLINE_CAD_SECONDS": "24"}
LEAST_LEAD_OVER_EZDXF = 5
MOST_PARCEL_SECONDS = 3
MOST_GROWTH_FOR_TEN_TIMES = 14
RUNS = 3


def as_dxf(entities: list[str]) -> bytes:
    """The entities inside a whole file, as ezdxf writes one."""
    document, text = new(units=6), io.StringIO()
    document.header["$HANDSEED"] = "FFFFFF"
    document.write(text)
    owner = document.modelspace().layout_key
    tags = (entity.format(f"  5\n{0x1000 + index:X}\n330\n{owner}\n") for index, entity in enumerate(entities))
    return text.getvalue().replace("ENTITIES\n", "ENTITIES\n" + "".join(tags), 1).encode()


def entity(kind: str, subclass: str, *tags: tuple[int, object]) -> str:
    head = f"  0\n{kind}\n{{}}100\nAcDbEntity\n  8\nLOTS\n100\n{subclass}\n"
    return head + "".join(f"{code:3}\n{value}\n" for code, value in tags)


def lots(side: int) -> bytes:
    """A square of labelled lots with a tree each, in loose lines with gaps, at survey coordinates."""
    jitter, entities = random.Random(1), []
    for column in range(side + 1):
        for row in range(side + 1):
            x, y = 6_000_000.0 + 20 * column, 2_000_000.0 + 30 * row
            for across, up in [(20, 0)] * (column < side) + [(0, 30)] * (row < side):
                end = (11, x + across + jitter.uniform(-0.002, 0.002)), (21, y + up + jitter.uniform(-0.002, 0.002))
                entities.append(entity("LINE", "AcDbLine", (10, x), (20, y), (30, 0.0), *end, (31, 0.0)))
            if column < side and row < side:
                label = (40, 2.0), (1, f"LOT {column}-{row}"), (100, "AcDbText")
                entities.append(entity("TEXT", "AcDbText", (10, x + 5), (20, y + 15), (30, 0.0), *label))
                tree = entity("CIRCLE", "AcDbCircle", (10, x + 15), (20, y + 5), (30, 0.0), (40, 1.5))
                entities.append(tree.replace("LOTS", "TREES"))
    return as_dxf(entities)


def parcel_seconds(server: Server, side: int) -> float:
    server.upload(f"lots-{side}.dxf", lots(side))
    runs = [server.cad("extract_parcels", f"lots-{side}.dxf", layer_pattern="LOTS") for _ in range(RUNS)]
    assert all(answer["parcels_found"] == side * side for _, answer in runs)
    return min(seconds for seconds, _ in runs)


def ezdxf_seconds(content: bytes) -> float:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "lots.dxf").write_bytes(content)
        started = time.perf_counter()
        readfile(path)
        return time.perf_counter() - started


def main(executable: str) -> int:
    held = []
    with serve(executable, **API_FUNCTION_CAPS) as server:
        server.upload("middling.dxf", content := lots(161))
        ours = min(server.cad("analyze_cad_file", "middling.dxf")[0] for _ in range(RUNS))
        theirs = min(ezdxf_seconds(content) for _ in range(RUNS))
        figures = f"analysing {len(content) / 1e6:.0f} MB: {ours:.2f} s; ezdxf reads it in {theirs:.2f} s"
        held.append(report(theirs >= LEAST_LEAD_OVER_EZDXF * ours, figures))

        small, large = parcel_seconds(server, 100), parcel_seconds(server, 316)
        held.append(report(small <= MOST_PARCEL_SECONDS, f"10,000 parcels: {small:.2f} s"))
        held.append(report(large <= MOST_GROWTH_FOR_TEN_TIMES * small, f"ten times as many: {large:.2f} s"))

        # A tool that passes a cap raises here.
        server.upload("largest.dxf", content := lots(432))
        for tool, parameters in {
            "analyze_cad_file": {},
            "extract_parcels": {"layer_pattern": "LOTS"},
            "render_preview": {},
            "convert_format": {"format": "dxf"},
        }.items():
            seconds = server.cad(tool, "largest.dxf", **parameters)[0]
            held.append(report(seconds <= 30, f"{tool} on {len(content) / 2**20:.0f} MB: {seconds:.1f} s"))
    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
