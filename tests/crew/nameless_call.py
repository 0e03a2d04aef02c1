"""Posts a spawn as a session of its own, with no environment: `nameless_call.py SOCKET BODY`."""

import sys

import httpx

with httpx.Client(
    transport=httpx.HTTPTransport(uds=sys.argv[1]), headers={"content-type": "application/json"}
) as client:
    print(client.post("http://foreman/v1/agents?session_id=another", content=sys.argv[2]).text)
