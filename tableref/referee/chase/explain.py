"""Answers "Referee, score" and "Referee, why", and names what can be taken back."""

from tableref.games.chase import events as e
from tableref.games.chase.state import Call, Chase
from tableref.games.chase.turn import right_sum
from tableref.games.match import Event
from tableref.referee.chase.lines import FOULS, overruled, spoken, tally
from tableref.referee.umpire import Ruled
from tableref.referee.wording import counted, listed

NAMES: dict[type[Event], str] = {
    e.Rolled: "{who}’s roll",
    e.Said: "{who}’s call",
    e.Passed: "{who}’s pass",
    e.Fouled: "{who}’s foul",
    e.Won: "{who}’s win",
    e.Tied: "the tie",
    e.Shouted: "the challenge",
    e.Identified: "{who}’s challenge",
    e.Dropped: "dropping the challenge",
    e.Caught: "{who} being caught",
    e.Reread: "changing the dice",
    e.Joined: "{who} joining",
    e.Left: "{who} leaving",
    e.Benched: "{who} being out",
    e.Reinstated: "{who} being back in",
}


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


def why(game: Chase, is_overruled: bool) -> str:
    """The faces seen, the words heard and the rule applied."""
    ruling = game.ruling
    if game.catch:
        return _caught(game, game.catch.seat)
    if call := game.last_verdict:
        return f"{_evidence(game, call)} {_verdict(game, call)}"
    if is_overruled:
        return "The table overruled me, and the table has the last word."
    if ruling:
        return _ruled(ruling.upon, ruling.event)
    if game.calls:
        return (
            f"{_evidence(game, game.calls[-1])} I only say if a call was right after a challenge."
        )
    return "I have not ruled on anything yet."


def ruled(game: Chase, verdicts: bool) -> Ruled | None:
    names = game.players
    if game.challenge:
        return Ruled("the challenge", game.challenge.at, pending=True)
    if game.catch:
        return Ruled(f"{names[game.catch.seat]} being caught", game.catch.at, pending=True)
    if game.lead:
        return Ruled(f"{names[game.lead.seat]}’s win", game.calls[-1].at, pending=True)
    if verdicts and (call := game.last_verdict):
        return Ruled("the verdict on the last call", call.at, moves_game=False)
    match game.ruling and game.ruling.event:
        case e.Lost(at=at, pair=int()):
            return Ruled("the challenge", at)
        case e.Lost(at=at, losers=losers):
            return Ruled(f"{names[losers[-1][0]]} being caught", at)
        case Event() as event:
            return Ruled(named(game, event), event.at)
    return None


def named(game: Chase, move: Event) -> str:
    seat = getattr(move, "seat", None)
    who = "someone" if seat is None else game.players[seat]
    return NAMES.get(type(move), "the last move").format(who=getattr(move, "name", who))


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
        case e.Won() if upon.lead:
            first = upon.calls[len(upon.lead.before.calls)]
            return f"{_evidence(upon, first)} The first right call wins the final."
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
    if call.overruled:
        return f"The table overruled me. {overruled(call)}"
    if call.verdict == "unsure":
        return f"I was not sure of the {'dice' if call.sure else 'words'}, so it does not count."
    right = right_sum(game, call)
    if call.verdict == "right" or not right:
        return f"That is {call.verdict}."
    return f"That is wrong: {spoken(right)}."
