"""The official Python client, with no key. It prints the address for a person to open, reads the one that they
come back to, and prints what it could do then. Arguments: URL, its redirect address, and how it authenticates."""

import asyncio
import json
import sys
from urllib.parse import parse_qsl, urlsplit

import httpx2
from mcp import Client
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata


class Memory:
    tokens = client = None

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.client

    async def set_client_info(self, client):
        self.client = client


async def send_person_to(address):
    print(address, flush=True)


async def await_person():
    return AuthorizationCodeResult(**dict(parse_qsl(urlsplit(input()).query)))


async def main(url, redirect, method):
    memory = Memory()
    metadata = OAuthClientMetadata(
        client_name="Test assistant", redirect_uris=[redirect], token_endpoint_auth_method=method
    )
    oauth = OAuthClientProvider(url, metadata, memory, send_person_to, await_person)
    async with (
        httpx2.AsyncClient(auth=oauth, timeout=60) as http,
        Client(streamable_http_client(url, http_client=http)) as client,
    ):
        first = memory.tokens.access_token
        # As if its hour were up.
        oauth.context.token_expiry_time = 1
        usage = (await client.call_tool("usage", {})).structured_content
        print(json.dumps({"usage": usage, "tokens": [first, memory.tokens.access_token]}))


asyncio.run(main(*sys.argv[1:]))
