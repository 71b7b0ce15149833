"""The rules read literally: everything is worked out afresh from the list of moves."""

from itertools import permutations

from tests.bargaining.haggling import ISSUES

OFFERS = {"offer", "appeal", "reward", "threaten"}


def values(proposal):
    return {issue: value for issue, value in proposal.items() if value != "?"}


def opposite(claim):
    return claim[1:] if claim.startswith("~") else f"~{claim}"


def is_plain_accept(moves, index):
    return moves[index].act == "accept" and not moves[index].about


def unanswered(moves):
    """The moves that made and repeated the offer on the table."""
    run = []
    for index, move in enumerate(moves):
        theirs = run and run[0].by != move.by
        takes = is_plain_accept(moves, index) and moves[index - 1].act != "promise"
        answered = takes or (theirs and move.act in {*OFFERS, "reject", "request"})
        if answered or move.act == "withdraw":
            run = []
        if move.act in OFFERS:
            run.append(move)
    return run


def offers_made(moves, by):
    return sum(
        move.by == by and move.act in OFFERS and len(unanswered(moves[: index + 1])) == 1
        for index, move in enumerate(moves)
    )


def agreed(moves):
    for index in range(len(moves)):
        if is_plain_accept(moves, index) and moves[index - 1].act != "promise":
            return unanswered(moves[:index])
    return None


def said(move):
    return {move.about, *(f"({f})" if "=>" in f else f for f in move.because)} - {None}


def retracted(moves, index):
    if moves[index].act != "retract":
        return None
    return moves[index - 1].about if moves[index - 1].act == "challenge" else moves[index].about


def claims(moves, by):
    held = set()
    for index, move in enumerate(moves):
        if move.by == by and move.act in ("assert", "appeal", "accept"):
            held |= said(move)
        if move.by == by:
            held.discard(retracted(moves, index))
    return held


def supports(moves, by):
    premises = {}
    for index, move in enumerate(moves):
        if move.by == by and len(move.because) == 2:
            premises[move.about] = move.because[0]
        if move.by == by:
            premises = {c: p for c, p in premises.items() if retracted(moves, index) not in (c, p)}
    return premises


def pair(move):
    return move.prefer and (move.prefer[0]["price"], move.prefer[1]["price"])


def preferences(moves, by):
    grounds = {}
    for index, move in enumerate(moves):
        if move.by == by and move.act == "assert" and move.prefer:
            grounds[pair(move)] = move.about
        if move.by == by and move.act == "retract":
            gone = retracted(moves, index) or "nothing"
            grounds = {p: g for p, g in grounds.items() if p != pair(move) and g != gone}
    return set(grounds)


def threats(moves, by):
    own = [move for move in moves if move.by == by and move.act in ("threaten", "retract")]
    latest = {move.will: move.act for move in own}
    return set() if agreed(moves) else {deed for deed, act in latest.items() if act == "threaten"}


def promises(moves, by):
    if moves and moves[-1].act == "withdraw":
        return set()
    return {
        move.will if move.by == by else answer and move.wants
        for move, answer in zip(moves, [*moves[1:], None], strict=False)
        if move.act == "promise" and (answer is None or answer.act == "accept")
    } - {None}


def outcome(moves):
    if not (run := agreed(moves)):
        return None
    return {
        "proposal": values(run[0].proposal),
        "rewards": {(move.by, move.will) for move in run if move.act == "reward"},
        "promises": {(by, deed) for by in ("ann", "bob") for deed in promises(moves, by)},
    }


def is_legal(moves, move, rounds):
    if not moves:
        return move.act in ("open", "withdraw")
    if agreed(moves):
        return move.act == "close"
    if move.act in ("open", "close", "withdraw"):
        return move.act == "withdraw"
    is_due = moves[-1].act in ("challenge", "question", "request", "promise")
    if not (answers(moves, move) if is_due else may_start(moves, move)):
        return False
    if move.act in OFFERS:
        table = unanswered(moves)
        if table and table[0].by == move.by:
            if values(table[0].proposal) != values(move.proposal):
                return False
        elif offers_made(moves, move.by) == rounds:
            return False
    return move.act not in ("assert", "appeal", "accept") or is_coherent(moves, move)


def answers(moves, move):
    last = moves[-1]
    if last.act == "challenge":
        if move.act == "retract":
            return move.about in (None, last.about) and not move.will and not move.prefer
        if last.about:
            return move.act == "assert" and move.about == last.about and bool(move.because)
        rejected = unanswered(moves[:-2])[0].proposal
        return move.act == "assert" and (not move.prefer or pair(move)[1] == rejected["price"])
    if move.act == "refuse":
        return True
    if last.act == "question":
        return move.act == "assert" and move.about in (last.about, opposite(last.about))
    if last.act == "request":
        return move.act in OFFERS and values(last.proposal).items() <= move.proposal.items()
    return move.act == "accept" and not move.about and not move.proposal


def content(move):
    proposal = move.proposal and values(move.proposal)
    return move.by, move.act, proposal, move.about, move.because, pair(move), move.will, move.wants


def may_start(moves, move):
    by, other, table = move.by, moves[-1].by, unanswered(moves)
    if move.act in OFFERS or move.act == "refuse":
        return move.act != "refuse"
    if move.act in ("accept", "reject") and not move.about:
        if not table or table[0].by == by:
            return False
        offered = values(table[0].proposal)
        restated = not move.proposal or values(move.proposal) == offered
        return restated and (move.act == "reject" or offered.keys() == ISSUES.keys())
    if move.act == "retract":
        named = [thing for thing in (move.about, pair(move), move.will) if thing]
        held = claims(moves, by) | preferences(moves, by) | threats(moves, by)
        return len(named) == 1 and named[0] in held
    if move.act == "challenge" and not move.about:
        return moves[-1].act == "reject"
    if content(move) in map(content, moves) or move.will in promises(moves, by):
        return False
    if move.act in ("accept", "challenge"):
        open_to = claims(moves, other) - claims(moves, by)
        if move.act == "challenge":
            open_to -= supports(moves, other).keys()
        return move.about in open_to and not move.proposal
    return True


def is_coherent(moves, move):
    if move.act == "assert" and not move.about and (move.because or not move.prefer):
        return False
    if any(opposite(claim) in claims(moves, move.by) for claim in said(move)):
        return False
    if len(move.because) == 2:
        premise, rests_on = move.because[0], supports(moves, move.by)
        while premise := rests_on.get(premise):
            if premise == move.about:
                return False
    if move.prefer:
        stated = {*preferences(moves, move.by), pair(move)}
        orders = permutations(ISSUES["price"])
        return any(all(o.index(a) < o.index(b) for a, b in stated) for o in orders)
    return True
