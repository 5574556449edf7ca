"""Plans requests with a release build and with public solvers in the same CPU time, and compares the plans."""

import argparse
import json
import signal
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import plot
import shop
from jobs import Json
from peer_rules import kind_of, peer_for, unstated_rules
from server import Server, report, serve

KERFLINE = "Kerfline"
ROUTES = {"linear": "/v1/linear/solve", "sheet": "/v1/sheet/solve", "nest": "/v1/nests", "load": "/v1/loads"}
CHECK_ROUTE = "/v1/plans/check"
# In points of yield. A peer's plans differ from run to run.
MOST_LAG = 0.5
INVALID = "invalid"


class Result(NamedTuple):
    """A valid plan's yield in per cent, its objective, and the CPU seconds used."""

    share: float
    objective: float
    seconds: float

    @staticmethod
    def of(figures: Json, seconds: float) -> "Result":
        return Result(100 * figures["yield"], figures["objective"]["value"], seconds)

    def __str__(self) -> str:
        return f"{self.share:6.2f}% {self.objective:>12.7g} {self.seconds:6.2f} s"


# For each solver and budget, each job's result, or why it has none.
Family = dict[str, dict[float, list[Result | str]]]


def run_peer(server: Server, python: str, request: Json) -> Result | str:
    command = [python, str(Path(__file__).with_name("peers.py"))]
    child = subprocess.run(command, input=json.dumps(request), capture_output=True, text=True)
    is_out_of_time = child.returncode == -signal.SIGPROF
    if child.returncode > 0:
        raise RuntimeError(child.stderr)
    whole_lines = child.stdout.rpartition("\n")[0].splitlines()
    plan = json.loads(whole_lines[-1]) if whole_lines else {"layouts": []}
    if not plan["layouts"]:
        return "no plan" if is_out_of_time or child.returncode == 0 else f"ended by signal {-child.returncode}"
    check = server.send("POST", CHECK_ROUTE, {"kind": kind_of(request), "request": request, "layouts": plan["layouts"]})
    if not check["valid"]:
        return f"{INVALID}: {check['violations'][0]['message']}"
    return Result.of(check["figures"], request["search_seconds"] if is_out_of_time else plan["seconds"])


def run_job(server: Server, python: str | None, name: str, request: Json, family: Family) -> None:
    answer, budget, peer = server.solve(ROUTES[kind_of(request)], request), request["search_seconds"], peer_for(request)
    ours = Result.of(answer["figures"], answer["search"]["seconds"])
    family[KERFLINE][budget].append(ours)
    theirs: Result | str = "not run"
    if rule := next(unstated_rules(request), None):
        theirs = f"skipped: {rule}"
    elif python:
        # On a slow machine our counted work takes longer than the budget, and the peer gets as long.
        theirs = run_peer(server, python, request | {"search_seconds": max(budget, ours.seconds)})
        family[peer][budget].append(theirs)
    print(f"{name:<20} {budget:>4g} s | {ours} | {peer:<13} {theirs}", flush=True)


def means(family: Family) -> dict[str, dict[float, tuple[float, float]]]:
    """Each solver's mean seconds and yield, at the budgets where it planned every job."""
    table: dict[str, dict[float, tuple[float, float]]] = {solver: {} for solver in family}
    for solver, budgets in family.items():
        for budget, results in budgets.items():
            plans = [result for result in results if isinstance(result, Result)]
            if len(plans) == len(family[KERFLINE][budget]):
                table[solver][budget] = mean(plan.seconds for plan in plans), mean(plan.share for plan in plans)
    return table


def keeps_up(name: str, family: Family, budget: float) -> bool:
    shares = {solver: points[budget][1] for solver, points in means(family).items() if budget in points}
    figures = ", ".join(f"{solver} {share:.2f}%" for solver, share in shares.items())
    return report(shares[KERFLINE] >= max(shares.values()) - MOST_LAG, f"{name} at {budget:g} s: {figures}")


def is_compared_fairly(name: str, family: Family) -> bool:
    """A peer's plan is invalid when `peers.py` has not told it a rule. That must not pass as a win."""
    results = [result for budgets in family.values() for results in budgets.values() for result in results]
    invalid = sum(isinstance(result, str) and result.startswith(INVALID) for result in results)
    return invalid == 0 or report(False, f"{name}: {invalid} of the peer's plans broke a rule")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("executable")
    parser.add_argument("--requests", type=Path, metavar="FOLDER", help="of .json files; default: generated jobs")
    parser.add_argument("--peers", metavar="PYTHON", help="a Python with tests/tools/peers.txt installed")
    parser.add_argument("--seconds", type=float, nargs="+", default=[4.0], help="the budgets to run")
    parser.add_argument("--plot", type=Path, metavar="SVG", help="where to draw yield against CPU time")
    options = parser.parse_args()
    if options.requests and not any(options.requests.glob("*.json")):
        parser.error(f"{options.requests} has no .json files")
    return options


def main(options: argparse.Namespace) -> int:
    files = sorted(options.requests.glob("*.json")) if options.requests else []
    requests = {file.stem: json.loads(file.read_bytes()) for file in files} or shop.requests()
    budgets = sorted(set(options.seconds))
    families: dict[str, Family] = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    print(f"{'Job':<20} Budget | {'Yield':>7} {'Objective':>12} {'CPU':>8} | Peer, with the same figures")
    with serve(options.executable) as server:
        for name, request in requests.items():
            family = families[name.rstrip("0123456789").rstrip("-_ ").replace("_", " ").capitalize() or "Jobs"]
            for budget in budgets:
                run_job(server, options.peers, name, request | {"search_seconds": budget}, family)
    if options.plot:
        panels = {
            name: {solver: list(points.values()) for solver, points in means(family).items()}
            for name, family in families.items()
        }
        options.plot.write_text(plot.draw(panels), encoding="utf-8")
    held = [keeps_up(name, family, budget) for name, family in families.items() for budget in budgets]
    held += [is_compared_fairly(name, family) for name, family in families.items()]
    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main(parse_options()))
