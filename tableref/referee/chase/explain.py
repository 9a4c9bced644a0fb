"""Answers "Referee, score" and "Referee, why"."""

from tableref.games.chase import events as e
from tableref.games.chase.state import Call, Chase
from tableref.games.chase.turn import right_sum
from tableref.games.match import Event
from tableref.referee.chase.lines import FOULS, spoken, tally
from tableref.referee.wording import counted, listed


def score(game: Chase, now: float) -> str:
    if game.winner is not None:
        return f"{game.players[game.winner]} has won."
    if not game.competing:
        goal = f" The goal is {game.options.goal}." if game.options.goal else ""
        return f"{tally(game, now)}{goal}"
    if game.options.lives == 1:
        return f"Still in: {listed([game.players[seat] for seat in game.playing])}."
    lives = [
        f"{game.players[seat]} has {counted(game.lives[seat], 'life', 'lives')}"
        for seat in game.playing
    ]
    return f"{listed(lives)}."


def why(game: Chase) -> str:
    """The faces seen, the words heard and the rule applied."""
    ruling, call = game.ruling, game.calls[-1] if game.calls else None
    if game.catch:
        return _caught(game, game.catch.seat)
    if call and game.options.mode != "classic" and (not ruling or ruling.event.at < call.at):
        return f"{_evidence(game, call)} {_verdict(game, call)}"
    if ruling:
        return _ruled(ruling.upon, ruling.event)
    if call:
        return f"{_evidence(game, call)} I only say if a call was right after a challenge."
    return "I have not ruled on anything yet."


def _ruled(upon: Chase, event: Event) -> str:
    match event:
        case e.Lost(pair=int(pair), correction=correction) if call := upon.open_call(pair):
            answer = f"said {spoken(correction)}" if correction else "gave no right equation"
            return (
                f"{_evidence(upon, call)} {_verdict(upon, call)} The challenger {answer}. "
                "A challenge wins only if the call was wrong and the correction is right."
            )
        case e.Lost(losers=losers):
            return _caught(upon, losers[-1][0])
        case e.Fouled(seat=seat, foul=foul):
            return f"That was a foul. {upon.players[seat]}, {FOULS[foul]} Nobody is out for it."
        case e.Benched(seat=seat):
            return f"The table played on without {upon.players[seat]}, so I followed."
        case e.Reinstated(seat=seat):
            return f"{upon.players[seat]} went on playing in turn, so I took my ruling back."
        case e.Won(seat=seat) if not upon.lead:
            return f"The table said that {upon.players[seat]} was first."
        case e.Won() if upon.calls:
            return f"{_evidence(upon, upon.calls[-1])} The first right call wins the final."
    return "I could not tell who was first, so the dice are rolled again."


def _caught(game: Chase, seat: int) -> str:
    rolls = [pair.standing for pair in game.pairs if pair.holder == seat and pair.standing]
    lying = f", showing {listed(rolls[0].faces)}" if rolls and rolls[0].faces else ""
    return (
        f"A pair reached {game.players[seat]}, who still had one{lying}. "
        "A player with two pairs at once is caught."
    )


def _evidence(game: Chase, call: Call) -> str:
    seen = f"I saw {listed(call.roll.faces)}" if call.roll.faces else "I did not see the dice"
    who = "someone" if call.seat is None else game.players[call.seat]
    return f"{seen}, and I heard {who} say {spoken(call.sum)}."


def _verdict(game: Chase, call: Call) -> str:
    if call.verdict == "unsure":
        return f"I was not sure of the {'dice' if call.sure else 'words'}, so it does not count."
    right = right_sum(game, call)
    if call.verdict == "right" or not right:
        return f"That is {call.verdict}."
    return f"That is wrong: {spoken(right)}."
