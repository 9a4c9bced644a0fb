import io
import json

import pytest

from tableref.cli.main import main

GAME = """\
game chase
players Ana Ben Cy "Mary Ann"  # clockwise
operation Ben +
0.0 Ana rolls 8 4
2.1 Ana says 8 x 4 = 36
2.6 Ana passes
3.0 "Mary Ann" says challenge
5.0 "Mary Ann" says 8 x 4 = 36
7.0 "Mary Ann" says 8 × 4 = 32
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_typed_game_prints_one_object_however_it_was_saved(tmp_path, capsys, encoding):
    (tmp_path / "game.txt").write_text(GAME, encoding=encoding, newline="\r\n")
    assert main(["script", str(tmp_path / "game.txt"), "--json"]) == 0
    game = json.loads(capsys.readouterr().out)
    call = {"at": 2.1, "player": "Ana", "dice": [8, 4], "a": 8, "op": "*", "b": 4, "answer": 36}
    assert game.pop("said")[-1]["at"] == 7
    assert game == {
        "game": "chase",
        "calls": [{**call, "verdict": "wrong"}],
        "out": [{"at": 7, "player": "Ana", "why": "wrong call"}],
        "holders": ["Ben", "Cy"],
        "winners": [],
    }


def test_standard_input_is_read_and_told_for_people(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(GAME.encode())))
    assert main(["script", "-"]) == 0
    assert "Ana is out." in capsys.readouterr().out


def test_a_pasted_space_is_a_space_and_a_name_that_cannot_be_shown_is_no_error(monkeypatch):
    game = GAME.replace(" ", "\xa0").replace("Ana", "Zoë")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(game.encode())))
    monkeypatch.setattr("sys.stdout", pipe := io.TextIOWrapper(io.BytesIO(), "ascii"))
    assert main(["script", "-"]) == 0
    pipe.seek(0)
    assert r"Zo\xeb is out." in pipe.read()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no game in it"),
        ("\0\1\2", "not a text file"),
        ("game chess\nplayers A B", "line 1: there is no game 'chess'"),
        ("game chase\nAna rolls 1 2", "line 2"),
        ("players A B a", "line 1: two players"),
        ("players " + " ".join("ABCDEFGHIJKLM"), "line 1: this game is for 1 to 12"),
        ("players A B C\nmode fast", "line 2: mode is one of"),
        ("players A B C\nlives 0", "line 2: lives takes"),
        ("players A B C\ntable Z 7", "line 2: 'Z' is not playing"),
        ("players A B C\nmode coach\npairs 3", "line 3: there must be more players"),
        ("players A B C\n\n# note\nZ rolls 1 2", "line 4: 'Z' is not playing"),
        ("players A B C\nA rolls 13 2", "line 2: a die shows 1 to 12"),
        ("players A B C\ndice d6\nA rolls 7 2", "line 3: a die shows 1 to 6"),
        ("players A B C\nA rols 1 2", "line 2"),
        ("players A B C\n5 A rolls 1 2\n4.9 A passes", "line 3: time goes back"),
        ("players A B C\nA rolls 1 2\nlives 3", "line 3: the setting"),
        ('players A "B C', "line 1: a quotation mark"),
    ],
)
def test_bad_input_gets_one_line_with_the_place_and_the_cause(tmp_path, capsys, text, cause):
    (tmp_path / "friday.txt").write_text(text)
    assert main(["script", str(tmp_path / "friday.txt"), "--json"]) == 2
    out, error = capsys.readouterr()
    assert (out, error.count("\n")) == ("", 1)
    assert "friday.txt" in error
    assert cause in error


def test_a_bug_is_not_passed_off_as_bad_input(tmp_path, monkeypatch):
    monkeypatch.setattr("tableref.station.typed._make", lambda *_: int("a bug"))
    (tmp_path / "game.txt").write_text(GAME)
    with pytest.raises(ValueError, match="a bug"):
        main(["script", str(tmp_path / "game.txt")])
