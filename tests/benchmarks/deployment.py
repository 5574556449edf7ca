"""Runs the deploy script twice and then the smoke test, beside an empty stand-in. Usage: deployment.py [OPTION...]"""

import json
import os
import runpy
import socket
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

ROOT = Path(__file__).resolve().parents[2]
LIMITS = '{"free": {"solves_per_minute": 10}}'


def deploy(*arguments: str) -> dict[str, str]:
    command = [sys.executable, str(ROOT / "infra/deploy.py"), "--template", str(ROOT / "target/template.json")]
    return dict(json.loads(subprocess.check_output([*command, *arguments])))


def main(*options: str) -> None:
    assert os.environ.get("AWS_ENDPOINT_URL", "").startswith("http://127.0.0.1:"), "run it under infra/stand_in.py"
    first = deploy(*options, f"Limits={LIMITS}")
    assert "key" not in deploy("--no-build"), "an upgrade makes no key"
    os.environ.update(KERFLINE_KEY=first["key"], no_proxy="*")
    sys.argv, resolve = ["smoke.py", first["endpoint"]], socket.getaddrinfo
    # Not every resolver knows names below .localhost.
    with patch("socket.getaddrinfo", lambda _host, *rest: resolve("127.0.0.1", *rest)):
        runpy.run_path(str(ROOT / "infra/smoke.py"), run_name="__main__")


if __name__ == "__main__":
    main(*sys.argv[1:])
