"""Runs the real executables and talks to them as a caller would."""

import http.client
import json
import os
import subprocess
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

ROOT = Path(__file__).resolve().parents[2]
TOOLS = Path(os.environ.get("KERFLINE_TOOLS", ROOT / "target/tools"))
KERFLINE = Path(os.environ.get("KERFLINE_EXECUTABLES", ROOT / "target/debug")) / "kerfline"
CLIENTS = Path(__file__).parent / "clients"
LONGEST_WAIT_SECONDS = 120

# Two rails and a post fill a bar, so three bars is the least.
CUT_LIST = {
    "unit": "mm",
    "kerf": 3,
    "stocks": [{"length": 6000}],
    "parts": [{"label": "Rail", "length": 2400, "quantity": 6}, {"label": "Post ½", "length": 1100, "quantity": 3}],
}


def environment(**settings):
    """This process's, without any Kerfline settings of the person who runs the tests, or their proxy."""
    return (
        {
            name: value
            for name, value in os.environ.items()
            if (name == "KERFLINE_KERNEL_DIR" or not name.startswith("KERFLINE_"))
            and not name.lower().endswith("_proxy")
        }
        | {"FASTMCP_CHECK_FOR_UPDATES": "off"}
        | settings
    )


def run(*command, **options):
    """The output of a command that must succeed."""
    done = subprocess.run(
        command, capture_output=True, text=True, env=environment(), timeout=LONGEST_WAIT_SECONDS, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def json(self):
        return json.loads(self.body)


def send(method, url, body=None, headers=None):
    """Follows no redirect. Always connects to loopback, since not every resolver knows names below .localhost."""
    target = urlsplit(url)
    assert target.hostname == "127.0.0.1" or target.hostname.endswith(".localhost"), url
    path = (target.path or "/") + (f"?{target.query}" if target.query else "")
    with closing(http.client.HTTPConnection("127.0.0.1", target.port, timeout=LONGEST_WAIT_SECONDS)) as connection:
        connection.request(method, path, body, {"Host": target.netloc} | (headers or {}))
        response = connection.getresponse()
        return Reply(response.status, response.headers, response.read())


@dataclass
class Deployment:
    url: str
    admin_options: list
    pid: int | None = None

    def admin(self, *arguments):
        return json.loads(run(KERFLINE, "admin", *arguments, *self.admin_options))

    def user(self, plan):
        return User(self.url, **self.admin("create-workspace", "Test shop", "--plan", plan))


@dataclass
class User:
    url: str
    workspace: str
    key: str
    key_id: str

    def send(self, method, target, body=None, headers=None):
        """`target` is a path, or a link that the service gave out."""
        headers = {"Authorization": f"Bearer {self.key}", "Content-Type": "application/json"} | (headers or {})
        url = self.url + target if target.startswith("/") else target
        return send(method, url, None if body is None else json.dumps(body), headers)

    def tool(self, name, arguments, headers=None):
        """The answer of a tool that must not refuse."""
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
        reply = self.send("POST", "/", message, headers)
        assert reply.status == 200 and not reply.json()["result"].get("isError"), reply.body
        return reply.json()["result"]["structuredContent"]


@contextmanager
def serve(data, port=0, flags=(), stderr=None, restore_signals=True, **settings):
    command = [KERFLINE, "serve", "--data", data, "--port", str(port), *flags]
    options = {"stdout": subprocess.PIPE, "stderr": stderr, "restore_signals": restore_signals}
    with subprocess.Popen(command, text=True, env=environment(**settings), **options) as server:
        try:
            greeting = server.stdout.readline()
            assert "listening on" in greeting
            yield Deployment(greeting.split()[-1], ["--data", data], server.pid)
        finally:
            server.kill()
