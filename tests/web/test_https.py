"""The page as it is served to a network, reached here through loopback."""

import http.client
import re
import ssl
from contextlib import closing
from datetime import date, timedelta

import pytest
from cryptography import x509
from playwright.sync_api import expect

from lab.running import Running
from tableref.classroom.pin import Pin
from tableref.station.home import home
from tableref.web import address, certificate

RUN = ("run", "--camera", "none", "--mic", "none", "--speaker", "none", "--port", 0)
EVERYWHERE = ("--host", "0.0.0.0")


def port_of(run):
    return int(re.search(r"https://\S+:(\d+)/", run.until("The page is at"))[1])


def fetch(connection, path, body=None, **headers):
    with closing(connection):
        connection.request("POST" if body else "GET", path, body, headers)
        response = connection.getresponse()
        return response.status, response.headers, response.read().decode()


def secure(port, file):
    """It checks the certificate and its name, against that file."""
    return http.client.HTTPSConnection(
        "localhost", port, context=ssl.create_default_context(cafile=home() / file)
    )


def test_plain_http_gives_nothing_but_the_way_to_https():
    Pin(home()).change("2468")
    code = {"Cookie": f"table={address.table_code()}"}
    with Running(*RUN, *EVERYWHERE, "--players", "Zebedee") as run:
        port = port_of(run)
        plain = http.client.HTTPConnection("127.0.0.1", port)
        for path in ("/", "/events", "/game.txt", "/camera.jpg", "/teacher/pin"):
            _, headers, body = fetch(plain, path, **code)
            assert f'href="https://127.0.0.1:{port}{path}"' in body
            assert "<form" not in body and "Strict-Transport-Security" not in headers
        form = code | {"Content-Type": "application/x-www-form-urlencoded"}
        sign_in = ("/teacher/pin", "do=enter&pin=2468")
        assert fetch(plain, *sign_in, Origin=f"http://127.0.0.1:{port}", **form)[0] == 403
        https = secure(port, certificate.OWN)
        assert "Zebedee" in fetch(https, "/game.txt", **code)[2]
        status, headers, _ = fetch(https, *sign_in, Origin=f"https://localhost:{port}", **form)
        assert status == 303 and "Secure" in headers["set-cookie"]
        assert run.stop() == 0
    assert not [line for line in run.lines if "Traceback" in line]


def test_an_old_card_leads_through_the_warning_to_the_table(browse, accessible):
    with Running(*RUN, *EVERYWHERE, "--players", "Zebedee") as run:
        tab = browse(f"http://127.0.0.1:{port_of(run)}/?code={address.table_code()}", "phone")
        expect(tab.get_by_text("your browser will show a warning")).to_be_visible()
        accessible(tab)
        tab.get_by_role("link", name="Go to the table").click()
        tab.locator("#details-button").click()
        tab.locator("#proceed-link").click()
        expect(tab.locator(".seat .name")).to_have_text(["Zebedee"])
        assert tab.url.startswith("https://") and tab.evaluate("isSecureContext")
        assert [cookie["secure"] for cookie in tab.context.cookies()] == [True]


def test_the_schools_certificate_is_used_and_plain_http_goes_straight_to_its_name():
    certificate.load(home(), date.today(), [])
    (home() / certificate.OWN).rename(home() / certificate.SCHOOLS)
    with Running(*RUN, *EVERYWHERE) as run:
        port = port_of(run)
        status, headers, _ = fetch(http.client.HTTPConnection("127.0.0.1", port), "/?code=A")
        assert (status, headers["location"]) == (303, f"https://localhost:{port}/?code=A")
        assert (
            "Join the table" in fetch(secure(port, certificate.SCHOOLS), "/", Accept="text/html")[2]
        )


@pytest.mark.parametrize("file", [certificate.OWN, certificate.SCHOOLS])
def test_a_damaged_certificate_does_not_take_the_page_away(file, caplog):
    (home() / file).write_text("-----BEGIN CERTIFICATE-----")
    assert certificate.load(home(), date.today(), []).school_name is None
    assert (file in caplog.text) == (file == certificate.SCHOOLS)


def test_the_stations_own_suits_apple_and_is_kept_until_it_nears_its_end():
    def on(day):
        certificate.load(home(), day, ["10.42.0.1"])
        return x509.load_pem_x509_certificate((home() / certificate.OWN).read_bytes())

    today = date(2026, 9, 1)
    first = on(today)
    assert (first.not_valid_after_utc - first.not_valid_before_utc).days <= 825
    assert (home() / certificate.OWN).stat().st_mode & 0o077 == 0
    assert on(date(1970, 1, 1)) == on(today + timedelta(700)) == first != on(today + timedelta(800))
