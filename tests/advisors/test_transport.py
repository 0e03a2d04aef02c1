import asyncio
import ssl
import subprocess
import sys

import httpx
import pytest

from foreman_daemon.advisors.endpoint import Route
from foreman_daemon.advisors.transport import open_pool


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere the system's certificates are not OpenSSL's")
async def test_the_systems_certificates_are_trusted_and_no_others(tmp_path, monkeypatch):
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=test"
    subprocess.run([*make.split(), "-addext", "subjectAltName=IP:127.0.0.1"], cwd=tmp_path, check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert", tmp_path / "key")

    async def reply(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.1 204 No Content\r\n\r\n")
        writer.close()

    async def status():
        async with open_pool(Route("", "", "")) as pool:
            return (await pool.get(f"https://127.0.0.1:{server.sockets[0].getsockname()[1]}")).status_code

    async with await asyncio.start_server(reply, "127.0.0.1", 0, ssl=context) as server:
        with pytest.raises(httpx.ConnectError, match="CERTIFICATE_VERIFY_FAILED"):
            await status()
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert"))  # Where OpenSSL finds the system's.
        assert await status() == 204
