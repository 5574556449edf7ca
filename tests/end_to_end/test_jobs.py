"""Jobs through the real workers: inside `kerfline serve`, and on the stack's queues."""

import json
import os
import time

import boto3
from harness import ROOT, serve

TRUCK = json.loads((ROOT / "examples/pallets-to-truck.json").read_text()) | {"search_seconds": 0.5}
LONG = {
    "unit": "mm",
    "search_seconds": 4,
    "spaces": [{"kind": "vehicle", "length": 5898, "width": 2350, "height": 2392, "quantity": 1}],
    "cargo": [
        {"length": 401 + 37 * n, "width": 613 - 19 * n, "height": 353 + 23 * n, "quantity": 25} for n in range(15)
    ],
}


def ended(user, job):
    for _ in range(12):
        if job["status"] not in ("done", "failed"):
            job = user.tool("job_status", {"id": job["id"], "wait_seconds": 10})
    return job


def wait_until(holds, *arguments):
    for _ in range(120):
        if holds(*arguments):
            return
        time.sleep(1)
    raise AssertionError("it never happened")


def is_drained(queue):
    counts = ["ApproximateNumberOfMessages", "ApproximateNumberOfMessagesNotVisible"]
    url = os.environ[f"KERFLINE_STACK_{queue}"]
    attributes = boto3.client("sqs").get_queue_attributes(QueueUrl=url, AttributeNames=counts)["Attributes"]
    return all(int(attributes[count]) == 0 for count in counts)


def send_again(queue, user, job):
    body = json.dumps({"workspace": user.workspace, "job": job["id"]})
    boto3.client("sqs").send_message(QueueUrl=os.environ[f"KERFLINE_STACK_{queue}"], MessageBody=body)


def test_cartons_go_onto_pallets_and_into_a_truck(deployment):
    user = deployment.user("free")
    job = ended(user, user.tool("start_load", TRUCK))
    plan = user.tool("plan_report", {"id": job["plan_id"]})
    assert plan["figures"]["placed"] == sum(row["quantity"] for row in TRUCK["cargo"])
    assert plan["then"]["figures"]["placed"] == plan["figures"]["stock_used"]
    assert any(check["rule"] == "drive_axles" for check in plan["then"]["layouts"][0]["checks"])
    assert b"step 2, 1" in user.send("GET", plan["exports"]["csv"]["url"]).body
    assert b"From the side" in user.send("GET", plan["exports"]["svg"]["url"]).body
    assert user.tool("usage", {})["loads_left"] == 4


def test_a_repeated_message_changes_nothing_and_a_dead_letter_fails_a_job(stack):
    user = stack.user("free")
    job = ended(user, user.tool("start_load", TRUCK))
    used = user.tool("usage", {})["search_seconds_used"]
    for queue in ("LOAD_QUEUE", "SLOW_LOAD_QUEUE", "DEAD_LETTERS"):
        send_again(queue, user, job)
        wait_until(is_drained, queue)
    assert (user.tool("job_status", {"id": job["id"]}), user.tool("usage", {})["search_seconds_used"]) == (job, used)

    requeue(user, job, due=4_000_000_000)
    send_again("DEAD_LETTERS", user, job)
    assert ended(user, job | {"status": "queued"})["errors"][0]["code"] == "job_failed"


def test_the_sweep_sends_a_lost_message_again(stack):
    user = stack.user("free")
    job = ended(user, user.tool("start_load", TRUCK))
    requeue(user, job, due=0)
    answer = boto3.client("lambda").invoke(
        FunctionName=os.environ["KERFLINE_STACK_LOAD_WORKER"], Payload='{"sweep": true}'
    )
    assert "FunctionError" not in answer
    # Unlike job_status, the list revives nothing.
    wait_until(lambda: user.tool("list_jobs", {"status": "done"})["jobs"])


def requeue(user, job, due):
    """Puts a job back as a crash between its record and its message leaves it."""
    table = boto3.resource("dynamodb").Table(os.environ["KERFLINE_STACK_TABLE"])
    item = table.get_item(Key={"pk": f"{user.workspace}#jobs", "sk": job["id"]})["Item"]
    record = json.loads(item["body"])
    record["content"]["due"] = due
    record["content"]["state"] |= {"status": "queued", "plan_id": None}
    table.put_item(Item=item | {"body": json.dumps(record)})
    ticket = {"format": 1, "content": {"workspace": user.workspace, "job": job["id"]}}
    table.put_item(Item=item | {"pk": "active_jobs", "body": json.dumps(ticket)})


def test_a_job_outlives_a_killed_server(tmp_path):
    with serve(tmp_path) as server:
        user = server.user("free")
        job = user.tool("start_load", LONG)
        while job["status"] == "queued":
            job = user.tool("job_status", {"id": job["id"], "wait_seconds": 0.1})
        assert job["status"] == "running"
    with serve(tmp_path, port=server.url.rpartition(":")[2]):
        assert ended(user, job)["status"] == "done"
        assert user.tool("usage", {})["loads_left"] == 4


def test_a_nest_of_typed_and_imported_parts_runs_to_its_report(deployment):
    user = deployment.user("free")
    disc = '<svg xmlns="http://www.w3.org/2000/svg" width="50mm" viewBox="0 0 50 50"><circle r="20"/></svg>'
    library = user.tool("import_parts", {"filename": "disc.svg", "content": disc})["library"]
    request = json.loads((ROOT / "examples/brackets.json").read_text()) | {"search_seconds": 0.5, "library": library}
    plan = user.tool("plan_report", {"id": ended(user, user.tool("start_nest", request))["plan_id"]})
    assert (plan["kind"], plan["figures"]["placed"], plan["figures"]["stock_used"]) == ("nest", 41, 1)
    assert b"Bracket" in user.send("GET", plan["exports"]["svg"]["url"]).body
