"""Loads `kerfline serve` on loopback with wrk, which must be on PATH. Usage: traffic.py EXECUTABLE [SOAK_SECONDS]"""

import json
import re
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jobs
from server import Server, report, serve

LEAST_CALLS_A_SECOND = 3000
MOST_P99_MILLISECONDS = 50
MOST_GROWTH = 1.1
QUEUED_JOBS = 200
RUN_SECONDS = 10
SOAK_SECONDS = 600
# Every call still spends from its address's budget.
SETTINGS = {"KERFLINE_ADDRESS_BUDGET": "100000000"}


def validate_calls(server: Server, seconds: int, connections: int) -> tuple[float, float]:
    """Calls a second, and the 99th percentile in milliseconds."""
    call = {"name": "validate_linear", "arguments": jobs.bars(5, 4, 1)}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})
    with tempfile.NamedTemporaryFile("w") as script:
        print(f'wrk.method = "POST"; wrk.body = [[{body}]]', file=script)
        print('function done(_, latency) print("p99", latency:percentile(99)) end', file=script, flush=True)
        options = [
            f"-c{connections}",
            f"-d{seconds}",
            "-t1",
            "-s",
            script.name,
            "-H",
            f"Authorization: Bearer {server.key}",
        ]
        output = subprocess.check_output(["wrk", *options, f"http://127.0.0.1:{server.port}/"], text=True)
    assert "Non-2xx" not in output and "Socket errors" not in output, output
    return float(re.findall(r"Requests/sec:\s*(\S+)", output)[0]), float(re.findall(r"p99\s*(\S+)", output)[0]) / 1000


def beside_solves(server: Server) -> bool:
    is_over = threading.Event()

    def solve_on(seed: int) -> None:
        while not is_over.is_set():
            server.plan("/v1/sheet/solve", jobs.sheets(100, 2, seed))

    with ThreadPoolExecutor() as pool:
        solvers = [pool.submit(solve_on, seed) for seed in range(4)]
        try:
            _, p99 = validate_calls(server, RUN_SECONDS, 4)
        finally:
            is_over.set()
    for solver in solvers:
        solver.result()
    return report(p99 < MOST_P99_MILLISECONDS, f"free calls beside four solves: p99 {p99:.1f} ms")


def queued_jobs(server: Server) -> bool:
    started, request = time.perf_counter(), jobs.nest(4, 3, 0.1, 1)
    ids = [server.send("POST", "/v1/nests", request)["id"] for _ in range(QUEUED_JOBS)]
    done = sum(server.send("GET", f"/v1/jobs/{job}?wait_seconds=20")["status"] == "done" for job in ids)
    return report(
        done == QUEUED_JOBS, f"{done} of {QUEUED_JOBS} queued jobs done in {time.perf_counter() - started:.1f} s"
    )


def soak(server: Server, seconds: int) -> bool:
    def after_a_fifth() -> float:
        validate_calls(server, seconds // 5, 16)
        return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[0]) / 1024

    sizes = [after_a_fifth() for _ in range(5)]
    figures = f"memory through {seconds} s of calls: {', '.join(f'{size:.0f}' for size in sizes)} MB"
    return report(sizes[-1] <= sizes[0] * MOST_GROWTH, figures)


def main(executable: str, soak_seconds: str = str(SOAK_SECONDS)) -> bool:
    with serve(executable, **SETTINGS) as server:
        rate, p99 = validate_calls(server, RUN_SECONDS, 16)
        is_fast = report(rate >= LEAST_CALLS_A_SECOND, f"keyed validate_linear: {rate:.0f} a second, p99 {p99:.1f} ms")
        verdicts = [is_fast, beside_solves(server), queued_jobs(server)]
    with serve(executable, **SETTINGS) as server:
        return all([*verdicts, soak(server, int(soak_seconds))])


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
