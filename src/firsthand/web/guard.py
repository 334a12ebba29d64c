"""Decides whether a host may be asked, and connects to checked addresses or through a proxy.

A request goes to the very address that was checked. Where a proxy or a VPN picks the address, it goes only
over TLS, so that nothing is sent to a server that cannot prove the name.

A name that only the proxy knows may be an internal one. It is not handed over if it is in the proxy's own
domain. Nothing else shows that an internal server with a public name and a trusted certificate is one.
"""

import socket
import ssl
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from itertools import zip_longest
from typing import Any
from urllib.request import getproxies, proxy_bypass

import anyio
import httpcore2
import httpx2
from ada_url import URL

from firsthand.errors import InputError
from firsthand.sources.address import parse_address, public_suffixes

_NEXT_ADDRESS_AFTER_S = 0.25  # RFC 8305, 5
_KEEP_ALIVE_S = 2


class ProxyDownError(Exception):
    """No connection to the proxy itself."""


class Proxies:
    """The proxies that the environment or the system names, as other programs read them."""

    def __init__(self) -> None:
        named = getproxies()
        self._by_scheme: dict[str, httpcore2.Proxy] = {}
        self.has_socks = False
        for scheme in ("http", "https"):
            address = named.get(scheme) or named.get("all", "")
            if address.lower().startswith("socks"):
                self.has_socks = True
            elif address:
                self._by_scheme[f"{scheme}:"] = _proxy(address, scheme if named.get(scheme) else "all")

    def choose(self, url: URL) -> httpcore2.Proxy | None:
        proxy = self._by_scheme.get(url.protocol)
        return None if proxy is None or proxy_bypass(url.host) else proxy


@dataclass(frozen=True, slots=True)
class Route:
    """With addresses, only they are connected to. Without, the proxy is given the host's name."""

    addresses: tuple[str, ...]
    proxy: httpcore2.Proxy | None = None

    def pool(
        self, connector: httpcore2.AsyncNetworkBackend, tls: ssl.SSLContext, *, http2: bool
    ) -> httpcore2.AsyncConnectionPool:
        """It sits above the route, so TLS still checks the host's name."""
        return httpcore2.AsyncConnectionPool(
            ssl_context=tls,
            proxy=None if self.addresses else self.proxy,
            network_backend=_Dialler(self, connector),
            http2=http2,
            keepalive_expiry=_KEEP_ALIVE_S,
        )


class _Dialler(httpcore2.AsyncNetworkBackend):
    def __init__(self, route: Route, connector: httpcore2.AsyncNetworkBackend) -> None:
        self._route, self._connector = route, connector

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore2.AsyncNetworkStream:
        if self._route.proxy is None:
            return await self._race(port)
        if self._route.addresses:
            return await self._tunnel(self._route.proxy, port)
        try:
            return await self._connector.connect_tcp(host, port)  # the pool asks for the proxy itself
        except httpcore2.ConnectError as error:
            raise ProxyDownError from error

    async def _race(self, port: int) -> httpcore2.AsyncNetworkStream:
        """The first address to answer. Each starts when the one before has failed, or is slow."""
        streams: list[httpcore2.AsyncNetworkStream] = []

        async def attempt(address: str, failed: anyio.Event) -> None:
            try:
                streams.append(await self._connector.connect_tcp(address, port))
                attempts.cancel_scope.cancel()
            except (httpcore2.ConnectError, httpcore2.ConnectTimeout):
                failed.set()

        async with anyio.create_task_group() as attempts:
            for address in _alternating(self._route.addresses):
                attempts.start_soon(attempt, address, failed := anyio.Event())
                with anyio.move_on_after(_NEXT_ADDRESS_AFTER_S):
                    await failed.wait()
        for spare in streams[1:]:
            await spare.aclose()
        if not streams:
            raise httpcore2.ConnectError
        return streams[0]

    async def _tunnel(self, proxy: httpcore2.Proxy, port: int) -> httpcore2.AsyncNetworkStream:
        """Given the name, the proxy would look it up again, and might be told a private address."""
        address = min(self._route.addresses, key=lambda each: ":" in each)
        target = f"[{address}]:{port}" if ":" in address else f"{address}:{port}"
        at = proxy.url
        connection = httpcore2.AsyncHTTPConnection(
            at.origin, network_backend=_Dialler(Route((), proxy), self._connector)
        )
        url = httpcore2.URL(scheme=at.scheme, host=at.host, port=at.port, target=target)
        request = httpcore2.Request("CONNECT", url, headers=[(b"Host", target.encode()), *proxy.headers])
        response = await connection.handle_async_request(request)
        if not 200 <= response.status < 300:
            await connection.aclose()
            raise httpcore2.ProxyError(str(response.status))
        stream: httpcore2.AsyncNetworkStream = response.extensions["network_stream"]
        return stream


def _alternating(addresses: tuple[str, ...]) -> list[str]:
    """IPv6 and IPv4 in turn, starting with the family that the system prefers (RFC 8305, 4)."""
    first = [each for each in addresses if (":" in each) == (":" in addresses[0])]
    other = [each for each in addresses if each not in first]
    return [each for pair in zip_longest(first, other) for each in pair if each]


def _proxy(address: str, scheme: str) -> httpcore2.Proxy:
    try:
        proxy = httpx2.Proxy(address if "://" in address else f"http://{address}")
    except (ValueError, httpx2.InvalidURL):
        raise InputError(  # not quoted, since it may hold a password
            f"{scheme.upper()}_PROXY is not a proxy's address", hint="Write it as http://proxy.example:3128."
        ) from None
    return httpcore2.Proxy(str(proxy.url), auth=proxy.raw_auth)


Resolver = Callable[[str, int], Awaitable[list[str]]]

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
_PROTOCOL_ASSIGNMENTS = ip_network("192.0.0.0/24")  # older Pythons call most of it global
_FAKE_IPS = ip_network("198.18.0.0/15")  # what many VPNs answer for every name
_LOOKUP_BEHIND_PROXY_S = 3.0  # such a network may drop DNS queries in silence


class RefusedError(Exception):
    """The host is not on the public internet, and was not allowed by name."""


class HttpsOnlyError(Exception):
    """Plain HTTP cannot be held to a checked address."""


class AllowedHosts:
    """The hosts that the user named, each with one port or with any."""

    def __init__(self, entries: Sequence[str]) -> None:
        self._allowed = {_host_and_port(entry) for entry in entries}

    def has(self, host: str, port: int) -> bool:
        return not self._allowed.isdisjoint({(_bare(host), port), (_bare(host), None)})

    def has_url(self, url: str) -> bool:
        return self.has(*endpoint(URL(url)))


def endpoint(url: URL) -> tuple[str, int]:
    return url.hostname.strip("[]"), int(url.port or (443 if url.protocol == "https:" else 80))


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast and address not in _PROTOCOL_ASSIGNMENTS
    if address in _NAT64:
        return is_public(IPv4Address(int(address) & 0xFFFFFFFF))
    if inner := address.ipv4_mapped or address.sixtofour:
        return is_public(inner)
    return address in _GLOBAL_UNICAST and address.is_global


async def resolve(host: str, port: int) -> list[str]:
    look_up = partial(socket.getaddrinfo, host, port, type=socket.SOCK_STREAM)
    found = await anyio.to_thread.run_sync(look_up, abandon_on_cancel=True)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


class Guard:
    def __init__(self, allowed: AllowedHosts, resolver: Resolver, proxies: Proxies) -> None:
        self._allowed, self._resolver, self._proxies = allowed, resolver, proxies
        self._unresolved: set[str] = set()

    async def route(self, url: URL) -> Route:
        (host, port), proxy = endpoint(url), self._proxies.choose(url)
        found = await self._look_up(host, port, behind_proxy=proxy is not None)
        is_checked = bool(found) and all(is_public(ip_address(address)) for address in found)
        fakes = _fake_ips(found)
        is_hidden = (bool(fakes) or not found) and host not in found
        if self._allowed.has(host, port):
            return Route((), proxy) if proxy and (is_checked or is_hidden) else Route(found)
        if not is_checked and not (is_hidden and _is_public_name(host) and not _is_beside(host, proxy)):
            raise RefusedError
        if url.protocol == "https:" and host not in found:
            return Route((), proxy) if proxy else Route(fakes or found)
        if not is_checked:
            raise HttpsOnlyError
        return Route(found, proxy)

    async def _look_up(self, host: str, port: int, *, behind_proxy: bool) -> tuple[str, ...]:
        """Empty where only the proxy can look the name up."""
        with suppress(ValueError):
            ip_address(host)
            return (host,)
        if not behind_proxy:
            return tuple(await self._resolver(host, port))
        if host not in self._unresolved:
            with suppress(socket.gaierror), anyio.move_on_after(_LOOKUP_BEHIND_PROXY_S):
                return tuple(await self._resolver(host, port))
            self._unresolved.add(host)
        return ()


def _fake_ips(found: tuple[str, ...]) -> tuple[str, ...]:
    """Such a VPN makes up IPv6 addresses too, in no fixed range. Those are not used."""
    four = tuple(address for address in found if ip_address(address).version == 4)
    return four if all(ip_address(address) in _FAKE_IPS for address in four) else ()


def _is_public_name(host: str) -> bool:
    """Whether it ends in a public suffix, unlike `wiki` or `wiki.corp`."""
    return parse_address(f"{_bare(host).removeprefix('www.')}/") is not None


def _is_beside(host: str, proxy: httpcore2.Proxy | None) -> bool:
    """Whether it is in the proxy's own domain, as `wiki.example.org` is for `proxy.example.org`."""
    domain = public_suffixes()(proxy.url.host.decode()).top_domain_under_public_suffix if proxy else ""
    return bool(domain) and f".{_bare(host)}".endswith(f".{domain}")


def _bare(host: str) -> str:
    return host.strip("[]").removesuffix(".")


def _host_and_port(entry: str) -> tuple[str, int | None]:
    text = entry.strip().rpartition("://")[2].partition("/")[0]
    if text.count(":") > 1 and not text.startswith("["):
        text = f"[{text}]"
    try:
        host, port = endpoint(URL(f"http://{text}"))
    except ValueError as error:
        raise InputError(
            f"allowed host {entry!r} is not a host", hint="Write it as wiki.example or 127.0.0.1:8000."
        ) from error
    return _bare(host), port if ":" in text.rpartition("]")[2] else None
