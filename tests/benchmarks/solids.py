"""Times the solid tools of a release build, and fails where one misses its target."""

import subprocess
import sys
from statistics import median

from server import report, serve

MOST_BOOLEAN_SECONDS = 0.1
MOST_MEASURE_SECONDS = 1
RUNS = 9


def main(executable: str) -> int:
    subprocess.run([executable, "prepare-kernel"], check=True)
    with serve(executable) as server:
        block = server.cad("create_3d_geometry", None, shape="box", size=[20, 20, 10])[1]["output_file"]
        pin = server.cad("create_3d_geometry", None, shape="cylinder", radius=4, height=10)[1]["output_file"]
        cuts = [server.cad("perform_boolean_operations", block, operation="cut", tool_files=[pin]) for _ in range(RUNS)]
        cut = median(seconds for seconds, _ in cuts)

        comb = [[tooth // 2 * 5, 20 if tooth % 4 in (1, 2) else 25] for tooth in range(24)] + [[55, 0], [0, 0]]
        panels = [
            {"name": "Panel", "shape": "extrude", "profile": comb, "height": 3, "position": [0, 0, 5 * n]}
            for n in range(8)
        ]
        assembly = server.cad("create_assembly", None, components=panels)[1]["output_file"]
        size = next(file["size"] for file in server.send("GET", "/v1/files")["files"] if file["file_path"] == assembly)
        measure = median(server.cad("measure_geometry", assembly)[0] for _ in range(RUNS))
    held = [
        report(cut <= MOST_BOOLEAN_SECONDS, f"a boolean of a box and a cylinder: {cut:.3f} s"),
        report(measure <= MOST_MEASURE_SECONDS, f"measuring a STEP file of {size / 1000:.0f} KB: {measure:.2f} s"),
    ]
    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
