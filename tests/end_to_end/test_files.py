"""Workspace files through the real executables."""

import random
from urllib.parse import quote

from harness import send


def test_a_large_file_goes_up_and_comes_down_by_links(deployment):
    user, content = deployment.user("free"), random.Random(1).randbytes(7 << 20)
    link = user.tool("upload_file", {"file_path": "site plans/Tür #2.dxf", "size": len(content)})
    assert send(link["method"], link["url"].replace("/files/", "/files/0"), content, link["headers"]).status == 403
    assert send(link["method"], link["url"], content, link["headers"]).status == 200
    assert send(link["method"], link["url"], content[::-1], link["headers"]).status == 412

    route = "/v1/files/" + quote(link["file_path"])
    redirect = user.send("GET", route)
    assert redirect.status == 302
    download = send("GET", redirect.headers["Location"])
    assert download.body == content
    assert download.headers["Content-Disposition"].startswith("attachment")

    assert user.send("DELETE", route).status == 200
    assert send("GET", redirect.headers["Location"]).status == 404
    assert user.tool("usage", {})["stored_bytes"] == 0


def test_a_small_file_keeps_its_bytes_and_its_name(deployment):
    user, content, path = deployment.user("free"), bytes(range(256)), "a b/50%41 ½\\#1?+.bin"
    headers = {"Authorization": f"Bearer {user.key}", "Content-Type": "application/octet-stream"}
    assert send("PUT", f"{user.url}/v1/files/{quote(path)}", content, headers).status == 200
    assert [file["file_path"] for file in user.tool("list_files", {})["files"]] == [path]
    assert user.send("GET", f"/v1/files/{quote(path)}").body == content
    assert user.send("GET", f"/v1/files/-?file_path={quote(path)}").body == content
    assert user.send("GET", f"/v1/files/x/../{quote(path)}").json()["errors"][0]["code"] == "invalid_path"
