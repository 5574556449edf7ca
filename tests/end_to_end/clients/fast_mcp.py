"""Makes calls with FastMCP's client, which throws on isError and checks each result against its schema."""

import asyncio
import json
import sys

from fastmcp import Client


async def main(url, key, calls):
    async with Client(url, auth=key) as client:
        results = [await client.call_tool(name, arguments) for name, arguments in json.loads(calls)]
    print(json.dumps([result.structured_content for result in results]))


asyncio.run(main(*sys.argv[1:]))
