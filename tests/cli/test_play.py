import re
import subprocess
import sys


def test_a_game_is_played_at_the_keyboard():
    program = "from tableref.cli.main import main; raise SystemExit(main())"
    command = [
        sys.executable,
        "-c",
        program,
        *["play", "--mode", "practice", "--goal", "1", "--seed", "3"],
    ]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as game:
        asked = next(
            filter(None, (re.search(r"(\d+) times (\d+)\?", line) for line in game.stdout))
        )
        a, b = map(int, asked.groups())
        game.stdin.write(f"banana\n{a}x{b}={a * b + 1}\n{a}x{b}={a * b}\n")
        game.stdin.flush()
        rest = game.stdout.read()
    assert game.returncode == 0
    assert re.search("did not understand.*hint.*You reached the goal! 1 right call", rest, re.S)
