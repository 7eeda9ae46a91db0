"""The providers' SDK clients, with their own retries off. Each SDK is imported only if used."""

import os
import ssl
from functools import cache, partial
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import httpx2

from figloom.models.catalogue import Choice
from figloom.models.keys import key_of
from figloom.models.settings import Provider

if TYPE_CHECKING:
    from anthropic import AsyncAnthropic
    from openai import AsyncOpenAI
    from pydantic_ai.providers.google import GoogleProvider

OLLAMA_URL = "http://localhost:11434"
OPENROUTER_URL = "https://openrouter.ai/api/v1"
LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "[::1]")
NO_KEY = "no-key"
CONNECT_SECONDS = 20
HARMLESS_HEADERS = {
    "accept",
    "accept-encoding",
    "connection",
    "content-length",
    "content-type",
    "host",
    "transfer-encoding",
    "user-agent",
    "x-stainless-raw-response",  # The SDK reads this one back.
}


class Clients:
    """Those of one command."""

    def __init__(self, timeout: float) -> None:
        # The caller times the whole call, so the transport's own limit must come later.
        self._timeout = httpx2.Timeout(2 * timeout + CONNECT_SECONDS, connect=CONNECT_SECONDS)
        self._silence = httpx2.Timeout(timeout, connect=CONNECT_SECONDS)
        self._open: list[httpx2.AsyncClient] = []

    async def close(self) -> None:
        for http in self._open:
            await http.aclose()

    def google(self, choice: Choice) -> "GoogleProvider":
        from google.genai import Client
        from google.genai.types import HttpOptions
        from pydantic_ai.providers.google import GoogleProvider

        url = choice.base_url and choice.base_url.removesuffix("/v1beta").removesuffix("/v1")
        options = HttpOptions(
            base_url=url,
            api_version="v1beta",
            httpx_async_client=self._http(),
            # Without these the SDK reads the system's certificates anew, several times over.
            client_args={"verify": _tls()},
            async_client_args={"verify": _tls(), "ssl": _tls()},
        )
        key = key_of(choice) or NO_KEY
        return GoogleProvider(client=Client(vertexai=False, api_key=key, http_options=options))

    def anthropic(self, choice: Choice) -> "AsyncAnthropic":
        from anthropic import AsyncAnthropic

        url = choice.base_url and choice.base_url.removesuffix("/v1")
        return AsyncAnthropic(
            api_key=key_of(choice) or NO_KEY,
            base_url=url,
            http_client=self._http(),
            timeout=self._silence,  # Its replies are streamed, and it pings while it thinks.
            max_retries=0,
        )

    def openai(self, choice: Choice) -> "AsyncOpenAI":
        """For OpenAI, and for every server that speaks its API."""
        from openai import AsyncOpenAI

        url, key = _openai_style_url(choice), key_of(choice) or NO_KEY
        http = self._http()
        if choice.provider is not Provider.OPENAI:
            http.event_hooks["request"].append(partial(_send_only_own_key, key))
        return AsyncOpenAI(
            api_key=key, base_url=url, http_client=http, timeout=self._timeout, max_retries=0
        )

    def _http(self) -> httpx2.AsyncClient:
        # A paper meant for this machine must not travel through a proxy set in the environment.
        direct = {f"all://{host}": None for host in LOOPBACK_HOSTS}
        http = httpx2.AsyncClient(timeout=self._timeout, verify=_tls(), mounts=direct)
        self._open.append(http)
        return http


@cache
def _tls() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


def _openai_style_url(choice: Choice) -> str | None:
    url = choice.base_url
    if choice.provider is Provider.OLLAMA:
        url = url or os.environ.get("OLLAMA_BASE_URL", "").rstrip("/") or OLLAMA_URL
    if choice.provider is Provider.OPENROUTER:
        url = url or OPENROUTER_URL
    if url and not urlsplit(url).path:
        return url + ("/api/v1" if choice.provider is Provider.OPENROUTER else "/v1")
    return url


async def _send_only_own_key(key: str, request: httpx2.Request) -> None:
    """OpenAI's SDK adds headers from OPENAI_* variables, which no other server may see."""
    for name in set(request.headers) - HARMLESS_HEADERS:
        del request.headers[name]
    request.headers["authorization"] = f"Bearer {key}"
