"""What the referee says about each event."""

from collections.abc import Collection

from tableref.games.chase import events as e
from tableref.games.chase.state import Call, Chase
from tableref.games.chase.sums import Sum
from tableref.games.chase.turn import right_sum
from tableref.games.match import Event, Overruled, Paused, Restored, Resumed, Seat, Undone
from tableref.hosting.chase.dealer import meant
from tableref.referee.messages import Cue, Query, Topic
from tableref.referee.wording import counted, listed

Line = tuple[Cue | None, str]
OPERATIONS = {"*": "times", "+": "plus", "-": "minus"}
FOULS: dict[e.Foul, str] = {
    "passed without a call": "call before you pick up the dice.",
    "passed a wrong call": "get it right before you pass.",
    "rolled again": "call before you roll again.",
    "touched": "leave the dice until you have finished.",
}
DROPPED = {
    "no open call": "That call cannot be challenged.",
    "silence": "The challenge is dropped.",
    "withdrawn": "Never mind, then.",
    "doubt": "I am not sure enough to rule on that challenge.",
}
QUESTIONS: dict[Topic, str] = {
    "who challenged": "who challenged?",
    "who was first": "who was first?",
    "was it": "was it {about}?",
    "who is caught": "who is caught?",
    "challenger": "did you challenge?",
    "call again": "say that again?",
    "equations": "challenger, say the wrong call, then the right one.",
    "last call": "was your last call {sum}?",
    "had rolled": "had you rolled before the shout?",
    "had corrected": "had you corrected it before the shout?",
    "had passed": "had you passed the dice?",
    "faces": "do the dice show {faces}?",
    "roll again": "I can see only one die. Roll them both again?",
    "is out": "is {about} out?",
    "who is out": "I have lost track. Who is out?",
}
CHALLENGERS_TASKS = ("what is the wrong call?", "what is the right equation?")
CATCH_OFF = "No catch. Play on!"
LESSON = (
    "Roll your two dice and call the whole equation, like eight times four is thirty-two. "
    "Then pass them to your left, quickly. If the other pair reaches you while you still have "
    "yours, you are caught. If you hear a wrong call, shout challenge, say the wrong equation, "
    "and then the right one. The last two roll one die each, and the first right call wins."
)


def spoken(called: Sum) -> str:
    answer = str(called.answer).replace("-", "minus ")
    return answer if called.op is None else f"{asked(called)} is {answer}"


def asked(called: Sum) -> str:
    return f"{called.a} {OPERATIONS[called.op or '*']} {called.b}"


def question(game: Chase, query: Query) -> str:
    text = QUESTIONS[query.topic].format(
        about=None if query.about is None else game.players[query.about],
        sum=query.sum and spoken(query.sum),
        faces=query.sum and listed([query.sum.a, query.sum.b]),
    )
    return text[0].upper() + text[1:] if query.to is None else f"{game.players[query.to]}, {text}"


def briefing(game: Chase) -> str:
    names = [game.players[seat] for seat in game.holders]
    if game.over:
        return "The game is over."
    if game.paused is not None:
        return "The game is paused."
    if game.challenge:
        return f"{_challenger(game)}, {CHALLENGERS_TASKS[game.challenge.pair is not None]}"
    if game.in_final:
        finalists = listed([game.players[seat] for seat in game.playing])
        lying = listed([die.faces[0] for die in game.dice]) if game.dice else ""
        task = f"The dice show {lying}." if lying else "Roll one die each."
        return f"The final: {finalists}. {task}"
    shown = "".join(
        f" {game.players[pair.holder]} rolled {listed(roll.faces)}."
        for pair in game.pairs
        if (roll := pair.standing) and roll.faces
    )
    if game.catch:
        return f"{game.players[game.catch.seat]} has two pairs."
    if len(names) == 1:
        return f"{names[0]} has the dice.{shown} Go!"
    if len(game.playing) == 3 and not shown:
        first, second = game.holders
        front, back = names[::-1] if game.left_of(first) == second else names
        return f"{listed(names)} have the dice. {front}, go! {back}, count to two, then go."
    return f"{listed(names)} have the dice.{shown} Go!"


def dealt(game: Chase, event: Event, computers: Collection[Seat]) -> str | None:
    """What players would have seen or heard for themselves at a real table."""
    names = game.players
    match event:
        case e.Rolled() if game.in_final:
            return f"{listed(game.final_roll.faces)}!" if game.final_roll else None
        case e.Rolled(seat=seat, faces=()):
            return f"{names[seat]}, roll and call." if len(game.playing) > 1 else None
        case e.Rolled(seat=seat, faces=faces) if seat not in computers:
            return f"{names[seat]}, {asked(meant(game.levels[seat], faces))}?"
        case e.Called(seat=int(seat), sum=called) if seat in computers:
            return f"{names[seat]} says {spoken(called)}."
        case e.Repeated(pair=pair) if call := game.open_call(pair):
            return f"{_challenger(game)}, what should {names[call.roll.seat]} have said?"
    return None


def about(
    before: Chase, game: Chase, event: Event, computers: Collection[Seat] = ()
) -> Line | None:
    names, loud = game.players, game.competing
    match event:
        case e.Called():
            return _called(game, game.calls[-1])
        case e.Rejudged(call=place, verdict=verdict) if game.options.mode != "classic":
            if event.overruled:
                return "right" if verdict == "right" else None, overruled(game.calls[place])
            if verdict == "right":
                return "right", f"{spoken(game.calls[place].sum)} is right."
        case e.Fouled(seat=seat, foul=foul):
            return "foul" if loud else "hint", f"{names[seat]}, {FOULS[foul]} Roll again."
        case e.Caught(seat=seat):
            return "caught" if loud else "hint", f"{names[seat]} is caught!"
        case e.GotAway() if before.catch:
            return None, f"{names[before.catch.seat]} got away just in time."
        case e.HeldBack() if not game.challenge:
            return "go", CATCH_OFF
        case e.Offered() if game.challenge:
            return "question", "Whose call?"
        case e.Benched(seat=seat):
            return None, f"I see that {names[seat]} is out."
        case e.Reinstated(seat=seat):
            return None, f"I see that {names[seat]} is still in."
        case e.Shouted(seat=None):
            return "challenge", ""
        case e.Shouted(seat=int(seat)):
            return "challenge", f"{names[seat]} challenges!"
        case e.Nudged():
            return "question", briefing(game)
        case e.Dropped(why=why):
            return (None, DROPPED[why]) if game.catch else ("go", f"{DROPPED[why]} Play on!")
        case e.Lost():
            return "out", _lost(before, game, event)
        case e.Spread() | Resumed():
            return "go", briefing(game)
        case e.Tied():
            return "go", "Too close to call. Roll again."
        case e.Won(seat=seat):
            return "win", f"{names[seat]} wins!{_review(game, computers)}"
        case e.Ended(at=at):
            goal = game.options.goal
            head = "You reached the goal!" if goal and game.score >= goal else "Time is up!"
            return "win", f"{head} {tally(game, at)}{_review(game, computers)}"
        case e.Joined(name=name):
            return None, f"Welcome, {name}."
        case e.Left(seat=seat):
            return None, f"Goodbye, {names[seat]}."
        case Undone() | Restored():
            done = "Redone" if isinstance(event, Restored) and event.redone else "Undone"
            winner = None if game.winner is None else f"{names[game.winner]} has won."
            stopped = game.over or game.challenge or game.catch
            return None if stopped else "go", f"{done}. {winner or briefing(game)}"
        case Overruled():
            return None, "The table overrules me."
        case Paused():
            return None, "Paused."
    return None


def tally(game: Chase, now: float) -> str:
    pace = f", one every {now / game.score:.1f} seconds" if game.score else ""
    return f"{counted(game.score, 'right call', 'right calls')}{pace}."


def overruled(call: Call) -> str:
    """The table's word settles the game, but not what is true."""
    if call.verdict == "right":
        return "The table lets that call stand."
    return "The table does not let that call stand."


def _challenger(game: Chase) -> str:
    seat = game.challenge.seat if game.challenge else None
    return "Challenger" if seat is None else game.players[seat]


def _called(game: Chase, call: Call) -> Line:
    if game.options.mode == "classic" and not game.in_final:
        return "heard", ""
    if call.verdict == "right":
        return "right", ""
    name = "" if call.seat is None else f"{game.players[call.seat]}, "
    if call.verdict == "unsure":
        if call.sure:
            return "question", f"{name}I cannot read the dice. Roll again?"
        return "question", f"{name}say that again?" if name else "Say that again?"
    if game.competing:
        return "wrong", ""
    right = right_sum(game, call)
    if not right:
        return "hint", f"{name}try again."
    if game.misses(call.roll):
        return "hint", f"{name}{spoken(right)}."
    return "hint", f"{name}{hint(call.sum, right)}"


def hint(said: Sum, right: Sum) -> str:
    a, b = right.a or 0, right.b or 0
    if not said.bare and ({said.a, said.b}, said.op) != ({a, b}, right.op):
        return f"look again: it is {asked(right)}."
    if right.op == "+":
        return f"start at {max(a, b)} and count on {min(a, b)}."
    if right.op == "-":
        return f"start at {a} and count back {b}."
    small, large = sorted((a, b))
    if small == 1:
        return "one times a number is that number."
    if small == 2:
        return f"think of {large} plus {large}."
    return f"{small - 1} times {large} is {(small - 1) * large}. Add one more {large}."


def _lost(before: Chase, game: Chase, lost: e.Lost) -> str:
    text = []
    call = None if lost.pair is None else before.open_call(lost.pair)
    if call and call.overruled:
        text.append(overruled(call))
    elif call:
        right = right_sum(before, call)
        verdict = "right" if call.verdict == "right" else "wrong"
        text.append(f"The call was {verdict}{f': {spoken(right)}' if right else ''}.")
        if verdict == "wrong" and lost.losers[0][1] == "wrong challenge":
            text.append("But the challenge did not put it right.")
    for seat, _ in lost.losers:
        left = game.lives[seat]
        fate = f"has {counted(left, 'life', 'lives')} left" if left else "is out"
        text.append(f"{game.players[seat]} {fate}.")
    return " ".join(text)


def _review(game: Chase, computers: Collection[Seat]) -> str:
    wrong = (call for call in game.calls if call.verdict == "wrong" and not call.overruled)
    missed = [right_sum(game, call) for call in wrong if call.seat not in computers]
    facts = list(dict.fromkeys(spoken(right) for right in missed if right))[-5:]
    return f" To practise: {'; '.join(facts)}." if facts else ""
