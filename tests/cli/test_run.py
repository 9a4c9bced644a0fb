from lab.running import Running
from tableref.cli.main import main
from tableref.station import settings


def test_a_mistyped_setting_is_all_that_it_speaks_of(capsys):
    assert main(["run", "--mode", "coch"]) == 2
    assert capsys.readouterr().err.splitlines() == [
        "tableref: mode is one of classic, strict, coach, practice, not 'coch'"
    ]


def test_a_roll_call_can_be_asked_of_the_players_who_were_set_up_last():
    settings.update(game={"players": ["Ana", "Ben", "Cy"]})
    with Running("run", "--camera", "none", "--mic", "none", "--port", 0, "--roll-call") as run:
        assert "Ana" in run.until("say yes")
