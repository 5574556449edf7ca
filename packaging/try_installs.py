"""Installs the command outside the checkout, in each way that the manual gives, and plans the example with it.

Run build.py first, and commit, since git and cargo take only what is committed. It needs `uvx`, `pipx` and `mcpb` on
PATH. Usage: try_installs.py [WAY...]
"""

import json
import os
import re
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from build import DIST, NAME, ROOT, TARGET, WORKSPACE

MOST_FIRST_INSTALL_CPU_MINUTES = 12
# The ways that compile share this folder, so that each dependency is compiled once.
BUILDS = TARGET / "installs"
QUICKLY = ["--locked", "--profile", "quick", "--target-dir", str(BUILDS)]


def run(folder: Path, *command: str | Path) -> None:
    subprocess.run(command, cwd=folder, check=True)


def readme_command(start: str) -> list[str]:
    """The first line of the README that starts so."""
    line = re.findall(rf"^{start} .*", (ROOT / "README.md").read_text(), re.MULTILINE)[0]
    return shlex.split(line, comments=True)


def plan_the_example(scratch: Path, *kerfline: str | Path) -> str:
    """Gives the plan's first line."""
    shutil.copytree(ROOT / "examples", scratch / "examples", dirs_exist_ok=True)
    arguments = readme_command("kerfline cut")[1:]
    summary = subprocess.check_output([*kerfline, *arguments], cwd=scratch, text=True).splitlines()[0]

    assert summary in (ROOT / "README.md").read_text(), summary
    assert (scratch / "plan.pdf").read_bytes().startswith(b"%PDF-")
    return summary


def cpu_minutes_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (usage.ru_utime + usage.ru_stime) / 60


def clone(scratch: Path) -> str:
    """The README's first command, with nothing compiled."""
    shutil.rmtree(BUILDS, ignore_errors=True)
    run(scratch, "git", "clone", "--quiet", ROOT, "clone")

    before = cpu_minutes_of_children()
    run(scratch / "clone", *readme_command("cargo install"), "--target-dir", BUILDS)
    minutes = cpu_minutes_of_children() - before

    assert minutes < MOST_FIRST_INSTALL_CPU_MINUTES, f"it took {minutes:.1f} CPU minutes"
    return f"{plan_the_example(scratch, scratch / 'bin/kerfline')}, after {minutes:.1f} CPU minutes"


def git_url(scratch: Path) -> str:
    # Cargo would take another copy's builds of these crates for this one's.
    run(ROOT, "cargo", "clean", "--workspace", *QUICKLY)
    run(scratch, "cargo", "install", *QUICKLY, "--no-default-features", "--git", ROOT.as_uri(), "kerfline")
    return plan_the_example(scratch, scratch / "bin/kerfline")


def crates(scratch: Path) -> str:
    """Each packaged crate stands in for the registry's. This build has solids, so that every crate is compiled."""
    published = [crate for crate in WORKSPACE["packages"] if crate["publish"] != []]
    run(ROOT, "cargo", "package", "--locked", "--no-verify", *(f"--package={crate['name']}" for crate in published))
    folders = {crate["name"]: scratch / f"{crate['name']}-{crate['version']}" for crate in published}
    for folder in folders.values():
        run(scratch, "tar", "-xzf", TARGET / "package" / f"{folder.name}.crate")

    command = folders.pop("kerfline")
    settings = [f'--config=patch.crates-io.{name}.path="{folder}"' for name, folder in folders.items()]
    # A packaged crate loses the workspace's profiles. This one is `quick` without its optimised solvers.
    settings += ['--config=profile.quick.inherits="release"', "--config=profile.quick.opt-level=0"]
    run(command, "cargo", "update", "--workspace", *settings)
    run(scratch, "cargo", "install", *QUICKLY, "--path", command, *settings)
    return plan_the_example(scratch, scratch / "bin/kerfline")


def archive(scratch: Path) -> str:
    run(scratch, "tar", "-xzf", DIST / f"{NAME}.tar.gz")
    return plan_the_example(scratch / NAME, "./kerfline")


def uvx(scratch: Path) -> str:
    (wheel,) = DIST.glob("*.whl")
    return plan_the_example(scratch, "uvx", "--offline", "--no-cache", "--from", wheel, "kerfline")


def pipx(scratch: Path) -> str:
    (wheel,) = DIST.glob("*.whl")
    run(scratch, "pipx", "install", wheel)
    return plan_the_example(scratch, scratch / "bin/kerfline")


def call_tool(server: dict[str, Any], name: str, arguments: object) -> Any:
    """Starts the server as a desktop assistant would, in a folder that it can't write to."""
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "release", "version": "1"}}
    messages: list[dict[str, object]] = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": name, "arguments": arguments}},
    ]
    lines = "".join(json.dumps({"jsonrpc": "2.0"} | message) + "\n" for message in messages)
    command = [server["command"], *server["args"]]
    output = subprocess.check_output(command, input=lines, text=True, cwd="/proc", env=os.environ | server["env"])

    answers = {answer["id"]: answer["result"] for answer in map(json.loads, output.splitlines())}
    return answers[2]["structuredContent"]


def bundle(scratch: Path) -> str:
    run(scratch, "mcpb", "unpack", DIST / f"{NAME}.mcpb", "bundle")
    manifest = (scratch / "bundle/manifest.json").read_text()
    manifest = manifest.replace("${__dirname}", f"{scratch}/bundle")
    manifest = manifest.replace("${user_config.output_folder}", f"{scratch}/plans")
    server = json.loads(manifest)["server"]["mcp_config"]

    report = call_tool(server, "solve_sheet", json.loads((ROOT / "examples/kitchen.json").read_text()))
    call_tool(server, "plan_report", {"id": report["id"], "export": "pdf"})
    (pdf,) = (scratch / "plans").rglob("*.pdf")
    assert pdf.read_bytes().startswith(b"%PDF-")
    return str(report["summary"])


WAYS: list[Callable[[Path], str]] = [archive, uvx, pipx, bundle, clone, git_url, crates]


def main(*names: str) -> None:
    for way in WAYS:
        if names and way.__name__ not in names:
            continue
        with tempfile.TemporaryDirectory() as folder:
            # Nothing is installed or stored in the user's own folders.
            os.environ["CARGO_INSTALL_ROOT"] = folder
            os.environ["PIPX_HOME"] = f"{folder}/pipx"
            os.environ["PIPX_BIN_DIR"] = f"{folder}/bin"
            os.environ["XDG_DATA_HOME"] = f"{folder}/data"
            print(f"ok   {way.__name__}: {way(Path(folder))}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
