"""What a release stored opens, whole, in this one."""

import json
import os
import shutil
import time

import boto3
import pytest
from harness import User, serve
from stored_data import FIXTURES, RING, finish, open_database, read_back


def differences(now, then, path=""):
    """The places where `now` lacks what `then` had. A later release may add fields."""
    if isinstance(then, dict) and isinstance(now, dict):
        for name, value in then.items():
            yield from differences(now.get(name, "missing"), value, f"{path}/{name}")
    elif isinstance(then, list) and isinstance(now, list) and len(now) == len(then):
        for index, value in enumerate(then):
            yield from differences(now[index], value, f"{path}/{index}")
    elif now != then:
        yield f"{path}: was {then}, is {now}"


def assert_opens_whole(url, expected):
    user = User(**expected["user"] | {"url": url})
    queued = expected.get("queued")
    if queued:
        plan = finish(user, {"id": queued["id"], "status": "queued"})["plan_id"]
        figures = user.tool("plan_report", {"id": plan})["figures"]
        assert list(differences(figures, queued["figures"])) == []
        assert user.send("DELETE", f"/v1/jobs/{queued['id']}").status == 200

    for path, answer in expected["answers"].items():
        assert list(differences(read_back(user, path), answer, path)) == []
    assert user.send("GET", "/v1/files/drawings/ring.svg").body.decode() == RING

    library = {part["id"]: 1 for part in expected["answers"]["/v1/parts"]["parts"]}
    request = {"unit": "mm", "search_seconds": 0.1, "sheets": [{"width": 99, "height": 99}], "library": library}
    finish(user, user.tool("start_nest", request))


def as_if_just_stored(job_record, expected):
    """A job that waits for two days fails, so the queued one's clock is moved on to today."""
    age = int(time.time()) - expected["written"]
    record = json.loads(job_record)
    record["content"]["created"] += age
    record["content"]["due"] = 0
    if record["content"]["expires"]:
        record["content"]["expires"] += age
    return json.dumps(record)


@pytest.mark.parametrize("name", ["format-1", "format-1-defaults", "format-2"])
def test_a_stored_folder_opens(tmp_path, name):
    expected = json.loads((FIXTURES / name / "expected.json").read_text())
    data = shutil.copytree(FIXTURES / name / "data", tmp_path / "data")
    if "queued" in expected:
        key = (f"{expected['user']['workspace']}#jobs", expected["queued"]["id"])
        with open_database(data) as database:
            (body,) = database.execute("SELECT body FROM records WHERE part = ? AND name = ?", key).fetchone()
            update = "UPDATE records SET body = ? WHERE part = ? AND name = ?"
            database.execute(update, (as_if_just_stored(body, expected), *key))

    with serve(data) as server:
        assert_opens_whole(server.url, expected)


@pytest.mark.parametrize("name", ["format-1-table", "format-2-table"])
def test_a_stored_table_opens(stack, name):
    expected = json.loads((FIXTURES / name / "expected.json").read_text())
    stored = json.loads((FIXTURES / name / "stack.json").read_text())
    for key, content in stored["objects"].items():
        boto3.client("s3").put_object(Bucket=os.environ["KERFLINE_STACK_BUCKET"], Key=key, Body=content.encode())

    age = int(time.time()) - expected["written"]
    queued_key = (f"{expected['user']['workspace']}#jobs", expected["queued"]["id"])
    # The stack is shared with other tests, so it keeps its own link secret and its own count of calls by address.
    items = [item for item in stored["items"] if not item["pk"]["S"].startswith(("service", "address#"))]
    # The index of active jobs goes last, so that the sweep never finds it without its job.
    for item in sorted(items, key=lambda item: item["pk"]["S"] == "active_jobs"):
        if "expires" in item:
            item["expires"] = {"N": str(int(item["expires"]["N"]) + age)}
        if (item["pk"]["S"], item["sk"]["S"]) == queued_key:
            item["body"] = {"S": as_if_just_stored(item["body"]["S"], expected)}
        boto3.client("dynamodb").put_item(TableName=os.environ["KERFLINE_STACK_TABLE"], Item=item)

    assert_opens_whole(stack.url, expected)
