"""Signing in through an issuer, and the official Python client's whole OAuth flow."""

import json
import subprocess
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from harness import CLIENTS, LONGEST_WAIT_SECONDS, TOOLS, environment, send, serve
from mock_issuer import Issuer, new_key, running
from playwright.sync_api import expect


class Welcome(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()


@pytest.fixture
def issuer():
    with running(Issuer()) as issuer:
        yield issuer


def sign_in(page, address):
    page.goto(address)
    page.get_by_role("link", name="Continue with your account").click()


@pytest.mark.parametrize("method", ["none", "client_secret_basic"])
def test_the_python_client_gets_in_without_a_key(page, issuer, tmp_path, method):
    issuer.will_sign_in("owner@shop.test")
    with (
        serve(tmp_path, KERFLINE_OPEN_SIGN_UP="true", **issuer.settings()) as server,
        running(HTTPServer(("127.0.0.1", 0), Welcome)) as assistant,
    ):
        redirect = f"http://127.0.0.1:{assistant.server_port}/back"
        command = [TOOLS / "mcp-2/bin/python", CLIENTS / "mcp_2_oauth.py", f"{server.url}/", redirect, method]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, text=True, env=environment(), **pipes) as client:
            sign_in(page, client.stdout.readline())
            expect(page.get_by_text("Test assistant asks to use the workspace owner@shop.test")).to_be_visible()
            page.get_by_role("button", name="Allow", exact=True).click()
            page.wait_for_url(f"{redirect}?*")
            seen = json.loads(client.communicate(page.url + "\n", LONGEST_WAIT_SECONDS)[0])
        assert seen["usage"]["plan"] == "free"
        first, refreshed = seen["tokens"]
        assert first != refreshed

        page.goto(f"{server.url}/portal/keys")
        page.get_by_role("row", name="Test assistant").get_by_role("button", name="Revoke").click()
        expect(page.get_by_text("None yet")).to_be_visible()
        assert send("GET", f"{server.url}/v1/usage", headers={"Authorization": f"Bearer {refreshed}"}).status == 401


def test_only_a_sound_token_for_an_invited_person_signs_in(page, issuer, tmp_path):
    with serve(tmp_path, **issuer.settings()) as server:
        server.admin("add-member", server.user("bench").workspace, "joiner@shop.test")
        unsound = "didn't confirm who you are"
        for claims, key, refusal in [
            ({"email": "stranger@shop.test"}, issuer.published_key, "has no workspace here"),
            ({"email_verified": False}, issuer.published_key, "no verified email address"),
            ({"aud": "another-client"}, issuer.published_key, unsound),
            ({"iss": "https://another.test"}, issuer.published_key, unsound),
            ({"nonce": "another"}, issuer.published_key, unsound),
            ({"exp": 1}, issuer.published_key, unsound),
            ({}, new_key(), unsound),
        ]:
            issuer.will_sign_in(**{"email": "joiner@shop.test"} | claims)
            issuer.signing_key = key
            sign_in(page, f"{server.url}/portal")
            expect(page.get_by_role("alert")).to_contain_text(refusal)

        issuer.signing_key = issuer.published_key
        at_issuer = send("GET", f"{server.url}/portal/sign-in/issuer").headers["Location"]
        page.goto(at_issuer)
        expect(page.get_by_role("alert")).to_contain_text("another browser")
        sign_in(page, f"{server.url}/portal/account")
        expect(page.get_by_text('Workspace "Test shop"')).to_be_visible()
