"""Proxies, VPNs and HTTP/2. Names go to a fake resolver, and the proxy leads only to our own sites."""

import select
import socket
from contextlib import suppress

import anyio
import h2.config
import h2.connection
import h2.events
import httpcore2
import pytest

from firsthand.errors import InputError
from tests.web import site as sim
from tests.web.site import Site, article, html, redirect
from tests.web.test_guard import PUBLIC, FakeNetwork

PAGE = html(article("Tides", "The tide rose."))


class _Tunnel(sim._Request):
    def do_CONNECT(self):
        self.server.requests.append((self.path, self.headers))
        target = self.server.ports.get(self.path.rpartition(":")[2], 403)
        self.send_response(200 if isinstance(target, Site) else target)
        self.end_headers()
        if isinstance(target, Site):
            with suppress(OSError), socket.create_connection((target.host, target.port)) as far:
                other = {far: self.connection, self.connection: far}
                while data := (ready := select.select(other, [], [])[0][0]).recv(65536):
                    other[ready].sendall(data)


@pytest.fixture
def secure(tls):
    with Site({"/a": PAGE}, tls=tls("news.example")) as site:
        yield site


@pytest.fixture
def proxy(secure, monkeypatch):
    """Tunnels to port 443 only, as Squid does by default."""
    with Site() as server:
        server.RequestHandlerClass, server.ports = _Tunnel, {"443": secure}
        for name in ("HTTP_PROXY", "HTTPS_PROXY"):
            monkeypatch.setenv(name, f"http://ada:p%40ss@{server.host}:{server.port}")
        yield server


def behind(proxy, url, names=(), **changes):
    network = FakeNetwork(names, proxy)
    page = network.open(url, **changes)
    assert set(network.connected) <= {proxy.host}
    return page


@pytest.mark.parametrize("scheme", ["https", "http"])
@pytest.mark.parametrize("found", [[PUBLIC], None, ["198.18.0.7"]], ids=["DNS", "no DNS", "fake IP"])
def test_a_page_opens_behind_a_proxy(proxy, scheme, found):
    page = behind(proxy, f"{scheme}://news.example/a", {"news.example": found} if found else {})
    assert "The tide rose." in page.text
    assert proxy.paths[-1] == "news.example:443"
    assert proxy.requests[-1][1]["proxy-authorization"] == "Basic YWRhOnBAc3M="


def test_plain_http_is_tunnelled_to_the_address_that_was_checked(proxy, site):
    site.routes["/a"], proxy.ports["80"] = PAGE, site
    assert behind(proxy, "http://news.example/a", {"news.example": [PUBLIC]}).fetch == "ok"
    assert set(proxy.paths) == {f"{PUBLIC}:80"}
    assert "proxy-authorization" not in site.requests[-1][1]


@pytest.mark.parametrize("scheme", ["https", "http"])
@pytest.mark.parametrize(
    "host",
    [
        *("127.0.0.1", "2130706433", "10.1.2.3", "169.254.7.7", "198.18.0.7", "[::1]", "[::ffff:10.1.2.3]"),
        *("inside.example", "mixed.example", "localhost", "wiki", "wiki.corp", "www.corp", "db.internal."),
    ],
)
def test_the_proxy_never_hears_of_a_private_host(monkeypatch, scheme, host):
    monkeypatch.setenv("ALL_PROXY", "http://proxy.example:3128")
    network = FakeNetwork({"inside.example": ["10.1.2.3"], "mixed.example": ["198.18.0.7", "10.1.2.3"]})
    assert (network.open(f"{scheme}://{host}/a").fetch, network.connected) == ("not-fetched", [])


def test_an_unchecked_name_in_the_proxys_own_domain_is_private(proxy, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "http://proxy.example.org:3128")
    page = FakeNetwork({}, proxy).open("https://wiki.example.org/a")
    assert (page.fetch, "--allow-host" in page.reason, proxy.paths) == ("not-fetched", True, [])
    assert FakeNetwork({}, proxy).open("https://news.example/a").fetch == "ok"


def test_a_redirect_is_checked_behind_a_proxy_too(proxy, secure):
    secure.routes["/a"] = redirect("https://10.1.2.3/b")
    assert behind(proxy, "https://news.example/a").fetch == "not-fetched"
    assert set(proxy.paths) == {"news.example:443"}


@pytest.mark.parametrize("url", ["http://other.example/a", "http://other.example:8000/a"])
def test_an_unchecked_server_that_cannot_prove_its_name_is_asked_nothing(proxy, secure, site, url):
    proxy.ports |= {"80": site, "8000": site}
    assert "plain HTTP is not used" in behind(proxy, url).reason
    assert site.paths == secure.paths == []


def test_an_allowed_name_is_handed_to_the_proxy(proxy):
    proxy.routes["http://wiki/a"] = PAGE
    assert behind(proxy, "http://wiki/a", allow_hosts=("wiki",)).fetch == "ok"


def test_no_proxy_and_allowed_private_hosts_go_direct(proxy, secure, site, visit, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "other.example, .news.example")
    site.routes["/a"] = PAGE
    network = FakeNetwork({"news.example": [PUBLIC]}, secure)
    assert network.open("https://news.example/a").fetch == visit("/a").fetch == "ok"
    assert (set(network.connected), proxy.paths) == ({PUBLIC}, [])


@pytest.mark.parametrize(("code", "cause"), [(403, "refused"), (407, "password"), (503, "could not reach")])
def test_a_proxys_refusal_is_named(proxy, code, cause):
    proxy.ports["443"] = code
    page = behind(proxy, "https://news.example/a")
    assert (page.fetch, "the proxy" in page.reason, cause in page.reason) == ("unreachable", True, True)


def test_a_proxy_that_is_down_or_mistyped_is_named(monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "proxy.example:3128")
    assert "connect to the proxy" in FakeNetwork().open("https://news.example/a").reason
    monkeypatch.setenv("HTTPS_PROXY", "htp://ada:secret@proxy.example")
    with pytest.raises(InputError, match="HTTPS_PROXY is not"):
        FakeNetwork().open("https://news.example/a")


@pytest.mark.parametrize(("host", "fetch"), [("news.example", "ok"), ("other.example", "unreachable")])
def test_a_vpns_made_up_address_is_used_over_tls_only(secure, host, fetch):
    network = FakeNetwork({host: ["fc00::7", "198.18.0.7"]}, secure)
    assert (network.open(f"http://{host}/a").fetch, set(network.connected)) == (fetch, {"198.18.0.7"})


def test_dead_ipv6_addresses_do_not_hold_up_ipv4(site):
    class NoIPv6(FakeNetwork):
        async def connect_tcp(self, host, port, *_, **__):
            if ":" in host:
                tried.add(host)
                await anyio.sleep_forever()
            return await httpcore2.AnyIOBackend().connect_tcp(site.host, site.port)

    site.routes["/a"], tried = PAGE, set()
    network = NoIPv6({"news.example": [*(f"2606:2800::{n}" for n in range(1, 9)), PUBLIC]})
    assert network.open("http://news.example/a").fetch == "ok"
    assert "2606:2800::8" not in tried


class _Http2(sim._Request):
    def handle(self):
        if self.connection.selected_alpn_protocol() != "h2":
            return super().handle()
        peer = h2.connection.H2Connection(h2.config.H2Configuration(client_side=False))
        peer.initiate_connection()
        with suppress(OSError):
            while data := self.connection.recv(65536):
                for event in peer.receive_data(data):
                    if isinstance(event, h2.events.RequestReceived) and self.server.is_broken:
                        peer.reset_stream(event.stream_id, 2)
                    elif isinstance(event, h2.events.RequestReceived):
                        peer.send_headers(
                            event.stream_id, [(":status", "200"), ("content-type", "text/html")]
                        )
                        peer.send_data(event.stream_id, article("Over two").encode(), end_stream=True)
                self.connection.sendall(peer.data_to_send())
        return None


@pytest.mark.parametrize(("is_broken", "title"), [(False, "Over two"), (True, "Tides")])
def test_http2_is_used_where_it_works(tls, is_broken, title):
    (context := tls("news.example")).set_alpn_protocols(["h2", "http/1.1"])
    with Site({"/a": PAGE}, tls=context) as site:
        site.RequestHandlerClass, site.is_broken = _Http2, is_broken
        assert FakeNetwork({"news.example": [PUBLIC]}, site).open("https://news.example/a").title == title
