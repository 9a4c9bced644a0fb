"""Answers "Referee, score" and "Referee, why", and names what can be taken back."""

from tableref.games.chase import events as e
from tableref.games.chase.state import Call, Chase
from tableref.games.chase.turn import right_sum
from tableref.games.match import Event
from tableref.referee.chase.lines import asked_for, overruled, spoken, tally
from tableref.referee.umpire import Ruled
from tableref.sayings import counted, joined, line, listed

NAMES: dict[type[Event], str] = {
    e.Rolled: "{who}’s roll",
    e.Said: "{who}’s call",
    e.Helped: "{who}’s hint",
    e.Missed: "asking {who} again",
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
        return line("chase.has_won", name=game.players[game.winner])
    if not game.competing:
        goal = game.options.goal
        return joined(tally(game, now), line("chase.the_goal", goal=goal) if goal else "")
    if game.options.lives == 1:
        return line("chase.still_in", names=listed([game.players[seat] for seat in game.playing]))
    lives = [
        line("chase.has_lives", name=game.players[seat], lives=counted(game.lives[seat], "lives"))
        for seat in game.playing
    ]
    return f"{listed(lives)}."


def why(game: Chase, is_overruled: bool) -> str:
    """The faces seen, the words heard and the rule applied."""
    ruling = game.ruling
    if game.catch:
        return _caught(game, game.catch.seat)
    if call := game.last_verdict:
        return joined(_evidence(game, call), _verdict(game, call))
    if is_overruled:
        return line("why.table")
    if ruling:
        return _ruled(ruling.upon, ruling.event)
    if game.calls:
        return joined(_evidence(game, game.calls[-1]), line("why.poker_face"))
    return line("why.nothing")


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
            said = (
                line("why.corrected", sum=spoken(correction))
                if correction
                else line("why.uncorrected")
            )
            return joined(_evidence(upon, call), _verdict(upon, call), said, line("why.challenge"))
        case e.Lost(losers=losers):
            return _caught(upon, losers[-1][0])
        case e.Fouled(seat=seat, foul=foul):
            return line("why.foul", name=upon.players[seat], foul=line(f"foul.{foul}"))
        case e.Benched(seat=seat):
            return line("why.benched", name=upon.players[seat])
        case e.Reinstated(seat=seat):
            return line("why.reinstated", name=upon.players[seat])
        case e.Won(seat=seat) if not upon.lead:
            return line("why.named", name=upon.players[seat])
        case e.Won() if upon.lead:
            first = upon.calls[len(upon.lead.before.calls)]
            return joined(_evidence(upon, first), line("why.first"))
    return line("why.tied")


def _caught(game: Chase, seat: int) -> str:
    rolls = [pair.standing for pair in game.pairs if pair.holder == seat and pair.standing]
    faces = listed(rolls[0].faces) if rolls and rolls[0].faces and not rolls[0].asked else None
    reached = line(
        "why.reached_showing" if faces else "why.reached", name=game.players[seat], faces=faces
    )
    return joined(reached, line("why.caught"))


def _evidence(game: Chase, call: Call) -> str:
    roll, name = call.roll, line("words.someone") if call.seat is None else game.players[call.seat]
    if not roll.faces:
        return line("why.unseen", name=name, sum=spoken(call.sum))
    if roll.asked:
        return line("why.asked", question=asked_for(game, roll), name=name, sum=spoken(call.sum))
    return line("why.seen", faces=listed(roll.faces), name=name, sum=spoken(call.sum))


def _verdict(game: Chase, call: Call) -> str:
    if call.overruled:
        return joined(line("why.overruled"), overruled(call))
    if call.verdict == "unsure":
        return line("why.unsure_dice" if call.sure else "why.unsure_words")
    right = right_sum(game, call)
    if call.verdict == "right" or not right:
        return line(f"why.{call.verdict}")
    return line("why.wrong_for", sum=spoken(right))
