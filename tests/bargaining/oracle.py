"""The rules read literally: everything is worked out afresh from the list of moves."""

from itertools import permutations

from tests.bargaining.haggling import ISSUES

OFFERS = {"offer", "appeal", "reward", "threaten"}
DEMANDS = {"challenge", "question", "request", "promise"}


def values(proposal):
    return {issue: value for issue, value in proposal.items() if value != "?"}


def opposite(claim):
    return claim[1:] if claim.startswith("~") else f"~{claim}"


def addressee(moves, index):
    return moves[index].to or moves[index - 1].by


def is_answer(moves, index):
    """Whether a move accepts or rejects an offer."""
    move = moves[index]
    return move.act in ("accept", "reject") and not move.about and moves[index - 1].act != "promise"


def latest_offer(moves, agents):
    """The moves that made and repeated the latest offer, its answers, and whether it stands."""
    run, answers, stands = [], {}, False
    for index, move in enumerate(moves):
        if move.act in OFFERS:
            if not stands or run[0].by != move.by:
                run, answers, stands = [], {}, True
            if move.act == "reward" and move.will not in [m.will for m in run if m.act == "reward"]:
                answers = {}
            run.append(move)
        elif not stands:
            continue
        elif is_answer(moves, index):
            answers[move.by] = move.act
            stands = len(answers) < len(agents) - 1
        elif move.act == "accept" and not move.about:
            answers, stands = {}, run[0].by in (move.by, moves[index - 1].by)
        elif move.act == "request":
            stands = addressee(moves, index) != run[0].by
        else:
            stands = move.act not in ("withdraw", "close")
    return run, answers, stands


def unanswered(moves, agents):
    run, _, stands = latest_offer(moves, agents)
    return run if stands else []


def deals(moves, agents):
    """For each move that made an offer unanimous, that offer's moves."""
    accepts = (index for index, move in enumerate(moves) if move.act == "accept")
    found = {i: latest_offer(moves[: i + 1], agents) for i in accepts if is_answer(moves, i)}
    everyone = ["accept"] * (len(agents) - 1)
    return {i: run for i, (run, answers, _) in found.items() if [*answers.values()] == everyone}


def offers_made(moves, by, agents):
    """Those since the first deal, if there is one."""
    start = min(deals(moves, agents), default=0)
    return sum(
        move.by == by and move.act in OFFERS and len(unanswered(moves[: index + 1], agents)) == 1
        for index, move in enumerate(moves[start:], start)
    )


def agreed(moves, agents):
    return next(reversed(deals(moves, agents).values()), None)


def speaker(moves, agents, rounds):
    if not moves:
        return agents[0]
    last = moves[-1]
    if last.act in DEMANDS:
        return addressee(moves, len(moves) - 1)
    if moves[1:] and moves[-2].act in DEMANDS:
        return moves[-2].by
    run, answers, stands = latest_offer(moves, agents)
    start = run[0].by if not stands and is_answer(moves, len(moves) - 1) else last.by
    order = [a for a in (agents * 2)[agents.index(start) + 1 :] if a != last.by]
    if stands or len(moves) - 1 in deals(moves, agents):
        return next((a for a in order if a != run[0].by and a not in answers), run[0].by)
    return next((a for a in order if offers_made(moves, a, agents) < rounds), order[0])


def rejected_by(moves, by, agents):
    """The proposal that an agent rejected, if that was its latest move."""
    own = [index for index, move in enumerate(moves) if move.by == by]
    if own and moves[own[-1]].act == "reject":
        return unanswered(moves[: own[-1]], agents)[0].proposal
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


def threats(moves, by, agents):
    own = [move for move in moves if move.by == by and move.act in ("threaten", "retract")]
    latest = {move.will: move.act for move in own}
    made = {deed for deed, act in latest.items() if act == "threaten"}
    return set() if agreed(moves, agents) else made


def promises(moves, by):
    if moves and moves[-1].act == "withdraw":
        return set()
    return {
        move.will if move.by == by else answer and answer.by == by and move.wants
        for move, answer in zip(moves, [*moves[1:], None], strict=False)
        if move.act == "promise" and (answer is None or answer.act == "accept")
    } - {None, False}


def outcome(moves, agents):
    if not (run := agreed(moves, agents)):
        return None
    first = next(iter(deals(moves, agents).values()))
    return {
        "proposal": values(run[0].proposal),
        "rewards": {(move.by, move.will) for move in first if move.act == "reward"},
        "promises": {(by, deed) for by in agents for deed in promises(moves, by)},
    }


def is_legal(moves, move, agents, rounds):
    if not moves:
        return move.act in ("open", "withdraw")
    is_plain = move.act in ("offer", "request", "accept", "reject", "refuse") and not move.about
    if agreed(moves, agents) and not is_plain:
        return move.act == "close"
    if move.act in ("open", "close", "withdraw") or move.to == move.by:
        return move.act == "withdraw"
    if not (answers if moves[-1].act in DEMANDS else may_start)(moves, move, agents):
        return False
    if move.act in OFFERS:
        table = unanswered(moves, agents)
        if table and table[0].by == move.by:
            if values(table[0].proposal) != values(move.proposal):
                return False
        elif offers_made(moves, move.by, agents) == rounds:
            return False
    return move.act not in ("assert", "appeal", "accept") or is_coherent(moves, move)


def answers(moves, move, agents):
    last = moves[-1]
    if last.act == "challenge":
        if move.act == "retract":
            return move.about in (None, last.about) and not move.will and not move.prefer
        if last.about:
            return move.act == "assert" and move.about == last.about and bool(move.because)
        rejected = rejected_by(moves, move.by, agents)
        return move.act == "assert" and (not move.prefer or pair(move)[1] == rejected["price"])
    if move.act == "refuse":
        return True
    if last.act == "question":
        return move.act == "assert" and move.about in (last.about, opposite(last.about))
    if last.act == "request":
        return move.act in OFFERS and values(last.proposal).items() <= move.proposal.items()
    return move.act == "accept" and not move.about and not move.proposal


def content(moves, index):
    move = moves[index]
    proposal = move.proposal and values(move.proposal)
    to = addressee(moves, index) if move.act in DEMANDS else None
    deeds = move.will, move.wants
    return move.by, to, move.act, proposal, move.about, move.because, pair(move), deeds


def may_start(moves, move, agents):
    by, to, table = move.by, move.to or moves[-1].by, unanswered(moves, agents)
    if move.act in OFFERS or move.act == "refuse":
        return move.act != "refuse"
    if move.act in ("accept", "reject") and not move.about:
        if not table or by in (table[0].by, *latest_offer(moves, agents)[1]):
            return False
        offered = values(table[0].proposal)
        if move.change and (len(move.change) > 1 or move.change.items() <= offered.items()):
            return False
        restated = not move.proposal or values(move.proposal) == offered
        return restated and (move.act == "reject" or offered.keys() == ISSUES.keys())
    if move.act == "retract":
        named = [thing for thing in (move.about, pair(move), move.will) if thing]
        held = claims(moves, by) | preferences(moves, by) | threats(moves, by, agents)
        return len(named) == 1 and named[0] in held
    if move.act == "challenge" and not move.about:
        return rejected_by(moves, to, agents) is not None
    since = max(deals(moves, agents), default=0)
    earlier = (content(moves, index) for index in range(since, len(moves)))
    if content([*moves, move], len(moves)) in earlier or move.will in promises(moves, by):
        return False
    if move.act == "accept":
        open_to = set().union(*(claims(moves, agent) for agent in agents))
    elif move.act == "challenge":
        open_to = claims(moves, to) - supports(moves, to).keys()
    else:
        return True
    return move.about in open_to - claims(moves, by) and not move.proposal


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
