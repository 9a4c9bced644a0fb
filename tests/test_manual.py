"""The manual against the product."""

import re
from pathlib import Path

import pytest

from tableref.cli.main import COMMANDS, main

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
REFERENCE = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
ROWS = re.findall(r"^\| (`.*?`) \| (.*) \|$", REFERENCE, re.MULTILINE)


def flags(text):
    return {flag.replace("_", "-") for flag in re.findall(r"--[a-z_-]+", text)}


@pytest.mark.parametrize("command", COMMANDS)
def test_the_reference_gives_exactly_a_commands_flags(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    usage = capsys.readouterr().out.split("\n\n")[0]
    given = next(first for first, _ in ROWS if re.match(f"`{command}[ `]", first))
    for job in re.findall(f"`{command} ([a-z]+)", given):
        with pytest.raises(SystemExit):
            main([command, job, "--help"])
        usage += capsys.readouterr().out.split("\n\n")[0]
    for name in re.findall("GAME|PAGE", given):
        given += dict(ROWS)[f"`{name}`"]
    assert flags(given) | {"--json"} == flags(usage)


def test_the_reference_gives_exactly_the_stations_settings(capsys):
    main(["settings"])
    section = REFERENCE.split("## Settings")[1].split("\n## ")[0]
    named = "".join(re.findall(r"^\| (`.*?`) \|", section, re.MULTILINE))
    assert set(re.findall("`(.*?)`", named)) == set(re.findall("(.*)=", capsys.readouterr().out))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)(.*?)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in anchors(target)), link
