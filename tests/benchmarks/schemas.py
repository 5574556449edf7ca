"""Runs Schemathesis against the OpenAPI document on loopback: no 500s, and no answer outside its schema.

Usage: schemas.py EXECUTABLE [EXAMPLES_FOR_EACH_ROUTE], with `schemathesis` on PATH.
"""

import json
import subprocess
import sys
import tempfile

from server import serve

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# A generated request may ask for any length of search.
LIMITS = {"unlimited": {"most_solve_seconds": 2, "most_job_seconds": 30, "active_jobs": 2}}


def main(executable: str, examples: str = "50") -> int:
    settings = {"KERFLINE_ADDRESS_BUDGET": "100000000", "KERFLINE_LIMITS": json.dumps(LIMITS)}
    with serve(executable, **settings) as server, tempfile.TemporaryDirectory() as scratch:
        options = ["--checks", CHECKS, "--max-examples", examples, "--seed", "1", "--phases", "coverage,fuzzing"]
        document, key = f"http://127.0.0.1:{server.port}/v1/openapi.json", f"Authorization: Bearer {server.key}"
        return subprocess.call(["schemathesis", "run", document, "--header", key, *options], cwd=scratch)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
