import re
from pathlib import Path

from tableref.sayings import SAYINGS, urgent

SOURCE = "".join(p.read_text() for p in (Path(__file__).parents[1] / "tableref").rglob("*.py"))


def test_every_saying_that_the_code_names_is_there():
    named = re.findall(rf'"({"|".join(SAYINGS)})\.([a-z_ ]+)"', SOURCE)
    named += [("refused", name) for name in re.findall(r'Refusal\(\s*"(\w+)"', SOURCE)]
    missing = {(table, name) for table, name in named if name not in SAYINGS[table]}
    assert len(named) > 150 and missing <= {("chase", "ogg")}


def test_no_words_are_spoken_straight_from_the_code():
    assert re.findall(r'\.say\(\s*(?:None|"\w+"),\s*f?"[^" ][^"]*"', SOURCE) == []


def test_rulings_are_made_ahead_for_each_player():
    assert {"Ana is caught!", "{Ben} is out.", "The call was wrong: …."} <= {
        *urgent(["Ana", "{Ben}"])
    }
