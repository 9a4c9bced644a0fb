"""Which of the referee's sayings each event gets."""

from collections.abc import Collection
from typing import Any

from tableref.games.chase import events as e
from tableref.games.chase.state import Call, Chase, Roll
from tableref.games.chase.sums import Sum
from tableref.games.chase.turn import right_sum
from tableref.games.match import Event, Overruled, Paused, Restored, Resumed, Seat, Undone
from tableref.referee.messages import Cue, Query
from tableref.sayings import addressed, counted, joined, line, listed

Line = tuple[Cue | None, str]
REVIEWED = 5


def spoken(called: Sum) -> str:
    answer = line("words.negative", -called.answer) if called.answer < 0 else str(called.answer)
    return answer if called.op is None else line("words.equation", asked(called), answer)


def asked(called: Sum) -> str:
    return line(f"words.{called.op}", a=called.a, b=called.b)


def asked_for(game: Chase, roll: Roll) -> str:
    return asked(game.level(roll).right_sums(roll.faces)[0])


def question(game: Chase, query: Query) -> str:
    text = line(
        f"question.{query.topic}",
        about=None if query.about is None else game.players[query.about],
        sum=query.sum and spoken(query.sum),
        faces=query.sum and listed([query.sum.a, query.sum.b]),
    )
    return addressed(None if query.to is None else game.players[query.to], text)


def briefing(game: Chase) -> str:
    names = [game.players[seat] for seat in game.holders]
    if game.over or game.paused is not None:
        return line("refused.over" if game.over else "refused.paused")
    if game.challenge:
        task = "wrong_call" if game.challenge.pair is None else "right_call"
        return _say(task, name=_challenger(game))
    if game.in_final:
        finalists = _say("final", names=listed([game.players[seat] for seat in game.playing]))
        lying = [die.faces[0] for die in game.dice]
        return joined(
            finalists, _say("dice_show", faces=listed(lying)) if lying else _say("one_die_each")
        )
    if game.catch:
        return _say("two_pairs", name=game.players[game.catch.seat])
    rolls = [roll for pair in game.pairs if (roll := pair.standing) and roll.faces]
    holders = _say(
        "have_the_dice" if names[1:] else "has_the_dice", name=names[0], names=listed(names)
    )
    if len(game.playing) == 3 and names[1:] and not rolls:
        first, second = game.holders
        front, back = names[::-1] if game.left_of(first) == second else names
        return joined(holders, _say("head_start", front=front, back=back))
    seen = (
        _say("rolled", name=game.players[roll.seat], faces=listed(roll.faces))
        for roll in rolls
        if not roll.asked
    )
    return joined(holders, *seen, _say("go"), *(_asks(game, roll) for roll in rolls if roll.asked))


def dealt(game: Chase, event: Event, computers: Collection[Seat]) -> str | None:
    """What players would have seen or heard for themselves at a real table."""
    names = game.players
    match event:
        case e.Rolled() if game.in_final:
            both = game.final_roll
            return _say("final_roll", faces=listed(both.faces)) if both else None
        case e.Rolled(seat=seat, faces=()):
            return _say("roll_and_call", name=names[seat]) if len(game.playing) > 1 else None
        case e.Rolled(seat=seat) if seat not in computers:
            roll = game.pairs[game.holders.index(seat)].roll
            return _asks(game, roll) if roll else None
        case e.Called(seat=int(seat), sum=called) if seat in computers:
            return _say("says", name=names[seat], sum=spoken(called))
        case e.Repeated(pair=pair) if call := game.open_call(pair):
            return _say("should_have_said", name=_challenger(game), caller=names[call.roll.seat])
    return None


def about(
    before: Chase, game: Chase, event: Event, computers: Collection[Seat] = ()
) -> Line | None:
    name, loud = game.players[getattr(event, "seat", 0) or 0], game.competing
    match event:
        case e.Called():
            return _called(game, game.calls[-1])
        case e.Missed(seat=seat):
            return "question", question(game, Query("call again", seat))
        case e.Rejudged(call=place, verdict=verdict) if game.options.mode != "classic":
            if event.overruled:
                return "right" if verdict == "right" else None, overruled(game.calls[place])
            if verdict == "right":
                return "right", _say("is_right", sum=spoken(game.calls[place].sum))
        case e.Fouled(foul=foul):
            told = addressed(name, line(f"foul.{foul}"))
            return "foul" if loud else "hint", joined(told, _say("roll_again"))
        case e.Caught():
            return "caught" if loud else "hint", _say("caught", name=name)
        case e.GotAway() if before.catch:
            return None, _say("got_away", name=game.players[before.catch.seat])
        case e.HeldBack() if not game.challenge:
            return "go", _say("catch_off")
        case e.Offered() if game.challenge:
            return "question", _say("whose_call")
        case e.Benched() | e.Reinstated():
            return None, _say("seen_out" if isinstance(event, e.Benched) else "seen_in", name=name)
        case e.Shouted(seat=shouter):
            return "challenge", "" if shouter is None else _say("challenges", name=name)
        case e.Nudged():
            return "question", briefing(game)
        case e.Dropped(why=why):
            told = line(f"dropped.{why}")
            return (None, told) if game.catch else ("go", joined(told, _say("play_on")))
        case e.Lost():
            return "out", _lost(before, game, event)
        case e.Spread() | Resumed():
            return "go", briefing(game)
        case e.Tied():
            return "go", _say("tied")
        case e.Won():
            return "win", joined(_say("wins", name=name), _review(game, computers))
        case e.Ended(at=at):
            goal = game.options.goal
            head = _say("goal" if goal and game.score >= goal else "time_up")
            return "win", joined(head, tally(game, at), _review(game, computers))
        case e.Joined(name=name):
            return None, _say("welcome", name=name)
        case e.Left():
            return None, _say("goodbye", name=name)
        case Undone() | Restored():
            done = (
                "table.redone" if isinstance(event, Restored) and event.redone else "table.undone"
            )
            won = None if game.winner is None else _say("has_won", name=game.players[game.winner])
            stopped = game.over or game.challenge or game.catch
            return None if stopped else "go", joined(line(done), won or briefing(game))
        case Overruled():
            return None, _say("overruled")
        case Paused():
            return None, line("table.paused")
    return None


def tally(game: Chase, now: float) -> str:
    calls = counted(game.score, "right_calls")
    if game.options.check or not game.score:
        return _say("tally", calls=calls)
    return _say("tally_and_pace", calls=calls, seconds=now / game.score)


def overruled(call: Call) -> str:
    """The table's word settles the game, but not what is true."""
    return _say("stands" if call.verdict == "right" else "does_not_stand")


def _asks(game: Chase, roll: Roll) -> str:
    if game.options.check:
        return f"{asked_for(game, roll)}?"
    return _say("asks", name=game.players[roll.seat], sum=asked_for(game, roll))


def _challenger(game: Chase) -> str:
    seat = game.challenge.seat if game.challenge else None
    return line("words.challenger") if seat is None else game.players[seat]


def _called(game: Chase, call: Call) -> Line:
    if game.options.mode == "classic" and not game.in_final:
        return "heard", ""
    if call.verdict != "unsure":
        return "right" if call.verdict == "right" else "wrong", ""
    name = None if call.seat is None else game.players[call.seat]
    return "question", addressed(name, line("chase.unread" if call.sure else "question.call again"))


def _lost(before: Chase, game: Chase, lost: e.Lost) -> str:
    text = []
    call = None if lost.pair is None else before.open_call(lost.pair)
    if call and call.overruled:
        text.append(overruled(call))
    elif call:
        right = right_sum(before, call)
        verdict = "right" if call.verdict == "right" else "wrong"
        text.append(
            _say(f"call_was_{verdict}", sum=spoken(right)) if right else _say(f"just_{verdict}")
        )
        if verdict == "wrong" and lost.losers[0][1] == "wrong challenge":
            text.append(_say("not_put_right"))
    for seat, _ in lost.losers:
        left = game.lives[seat]
        fate = ("is_out", "life_left", "lives_left")[min(left, 2)]
        text.append(_say(fate, name=game.players[seat], lives=left))
    return joined(*text)


def _review(game: Chase, computers: Collection[Seat]) -> str:
    wrong = (c for c in game.calls if (c.verdict == "wrong" or c.aided) and not c.overruled)
    missed = [right_sum(game, call) for call in wrong if call.seat not in computers]
    facts = list(dict.fromkeys(spoken(right) for right in missed if right))[-REVIEWED:]
    return _say("to_practise", facts="; ".join(facts)) if facts else ""


def _say(key: str, **values: Any) -> str:
    return line(f"chase.{key}", **values)
