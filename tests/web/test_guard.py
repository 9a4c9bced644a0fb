import pytest

from tableref.web import address
from tableref.web.guard import GUESSES_A_MINUTE
from tableref.web.server import Page


def test_only_private_host_names_are_served(station):
    for host in ("localhost:8412", "room4.local", "10.42.0.1", "[::1]:80", "Tableref.local."):
        assert station.ask("/", host=host, origin=None).status == 200, host
    for host in ("example.test", "localhost.example.test", "127.0.0.1.example.test", "[oops"):
        assert station.ask("/", host=host, origin=None).status == 403, host


def test_another_site_may_link_here_but_not_change_or_fetch_anything(station):
    for origin in (None, "null", "http://example.test", "http://127.0.0.1:1"):
        assert station.ask("/tell", {}, origin=origin).status == 403, origin
    assert station.ask("/events", origin="http://example.test").status == 403
    elsewhere = {"origin": None, "sec_fetch_site": "cross-site"}
    assert station.ask("/camera.jpg", sec_fetch_mode="no-cors", **elsewhere).status == 403
    assert station.ask("/", sec_fetch_mode="navigate", **elsewhere).status == 200


def test_every_route_needs_the_table_code(make_station):
    station = make_station(code="ACEFHJ")
    paths = [route.path for route in station.page.app.routes if route.path != "/static"]
    for path in paths:
        assert station.ask(path).status == station.ask(path, {}).status == 403, path
    assert station.ask("/", cookie="table=ACEFHJ").status == 200


def test_guessing_the_code_is_slowed_but_one_stale_code_is_one_guess(make_station):
    station = make_station(code="ACEFHJ")
    for _ in range(GUESSES_A_MINUTE + 1):
        assert station.ask("/", cookie="table=STALE").status == 403
    for guess in range(GUESSES_A_MINUTE - 1):
        assert station.ask(f"/?code={guess}").status == 403
    assert station.ask("/?code=ACEFHJ").status == 429


def test_the_code_can_be_typed_and_then_leaves_the_address_bar(make_station, browse, accessible):
    station = make_station(code="ACEFHJ")
    tab = browse(f"{station.url}/?code=WRONG", "phone")
    assert tab.get_by_role("alert").is_visible()
    accessible(tab)
    tab.get_by_label("Table code").fill("ace fhj")
    tab.get_by_role("button", name="Join").click()
    tab.get_by_role("link", name="Table", exact=True).wait_for()
    assert "code" not in tab.url


def test_only_loopback_goes_without_a_code_and_the_code_is_kept(station):
    assert (station.page.host, station.page.code) == ("127.0.0.1", None)
    assert not any(map(address.is_loopback, ("0.0.0.0", "::", "", "10.42.0.1", "pi.local")))
    code = address.table_code()
    assert address.table_code() == code
    assert address.url("https", "10.42.0.1", 443, code) == f"https://10.42.0.1/?code={code}"


def test_a_port_in_use_is_one_clear_line(station):
    with pytest.raises(OSError, match=f"port {station.page.port}: Address already in use$"):
        Page(station.loop, port=station.page.port)
