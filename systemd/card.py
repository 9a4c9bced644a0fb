"""Prints the card as HTML: card.py PAGE NETWORK, with TABLE_CODE and WIFI_PASSWORD."""

import os
import sys
from html import escape

import segno
from segno.helpers import make_wifi

STYLE = """
body { font: 14pt/1.4 system-ui, sans-serif; color: black; background: white }
main { max-width: 160mm; margin: 10mm auto; padding: 8mm; border: 1px dashed; text-align: center }
div { display: flex; justify-content: space-around }
h1, h2, p { margin: 2mm 0 }
svg { width: 55mm }
b { font-family: monospace }
"""


def card(page: str, table_code: str, network: str, password: str) -> str:
    words = f"<b>{escape(page)}</b><br>Table code <b>{escape(table_code)}</b>"
    steps = [("Open the page", segno.make_qr(f"{page}?code={table_code}"), words)]
    if password:
        words = f"Network <b>{escape(network)}</b><br>Password <b>{escape(password)}</b>"
        steps.insert(0, ("First join the Wi-Fi", make_wifi(network, password, "WPA"), words))
    sections = "".join(
        f"<section><h2>{title}</h2>{code.svg_inline(omitsize=True)}<p>{words}</p></section>"
        for title, code, words in steps
    )
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(network)}</title>'
        f"<style>{STYLE}</style><main><h1>The table's referee</h1><div>{sections}</div>"
        "<p>The first time, a browser warns that it does not know the station's certificate. "
        "Choose Advanced or Show Details, and go on.</p>"
        '<p>No screen? Say "Referee, new game".</p>'
        '<p>A mistake? Say "Referee, undo".</p></main></html>'
    )


if __name__ == "__main__":
    print(card(sys.argv[1], os.environ["TABLE_CODE"], sys.argv[2], os.environ["WIFI_PASSWORD"]))
