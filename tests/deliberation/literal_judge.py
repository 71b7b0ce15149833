"""Deliberation read word for word, with no thought for speed and no code shared with the engine.

Moves are the mappings of a written dialogue, and formulas are text in canonical spelling. Every
question is answered afresh from the list of moves.
"""

import re
from itertools import combinations, permutations, product

ATTACKS = {
    "propose": {"why-propose", "reject"},
    "reject": {"why-reject"},
    "why-propose": {"argue"},
    "why-reject": {"argue"},
    "argue": {"argue", "why"},
    "why": {"argue"},
}
SURRENDERS = {
    "why-propose": "drop-propose",
    "why-reject": "drop-reject",
    "argue": "concede",
    "why": "retract",
}
DEFAULTS = {
    "relevance": "weak",
    "outcome": "status",
    "strength": None,
    "comparison": "elitist",
    "order": [],
    "vouching": True,
    "reply_to_self": False,
    "one_proposal": True,
    "unique_proposal": True,
    "max_turn_moves": 200,
    "max_moves": 10_000,
    "edition": 2,
}


def neg(literal):
    return literal[1:] if literal.startswith("~") else f"~{literal}"


def split(formula):
    """Conditions, arrow and conclusion. A literal concludes itself from nothing."""
    rule = re.fullmatch(r"([^()]+?) ([-=]>) (.+)", formula)
    return (rule[1].split(" & "), rule[2], rule[3]) if rule else ([], None, formula)


def closure(formulas):
    known = set()
    for _ in formulas:
        known |= {then for ifs, _, then in map(split, formulas) if known.issuperset(ifs)}
    return known


def transitive(pairs):
    pairs = set(pairs)
    while more := {(a, d) for a, b in pairs for c, d in pairs if b == c} - pairs:
        pairs |= more
    return pairs


class Judge:
    def __init__(self, agents, goal, agreed, settings):
        self.agents, self.goal, self.agreed = agents, goal, agreed
        self.settings = DEFAULTS | settings
        self.moves = []

    def play(self, move):
        self.moves.append({**move, "id": len(self.moves) + 1})

    # Trees

    def in_trees(self):
        return [move for move in self.moves if move["act"] in ATTACKS]

    def replies(self, move):
        return [reply for reply in self.moves if reply.get("to") == move["id"]]

    def attackers(self, move):
        return [reply for reply in self.replies(move) if reply["act"] not in SURRENDERS.values()]

    def path(self, move):
        return [move, *(self.path(self.moves[move["to"] - 1]) if "to" in move else [])]

    def option(self, move):
        return self.path(move)[-1]["about"]

    def surrendered_by(self, move, agent):
        return any(
            reply["by"] == agent
            and reply["act"] == SURRENDERS.get(move["act"])
            and (move["act"] != "argue" or reply["about"] == move["about"])
            for reply in self.replies(move)
        )

    def surrendered(self, move):
        return all(self.surrendered_by(move, agent) for agent in self.agents if agent != move["by"])

    def is_in(self, move):
        return self.surrendered(move) or not any(map(self.is_in, self.attackers(move)))

    def status(self, move):
        return ("in" if self.is_in(move) else "out") if move["act"] in ATTACKS else None

    def winning_parts(self, move):
        if self.surrendered(move):
            below = [()]
        elif self.is_in(move):
            below = product(*map(self.winning_parts, self.attackers(move)))
        else:
            standing = filter(self.is_in, self.attackers(move))
            below = [(part,) for attacker in standing for part in self.winning_parts(attacker)]
        return {frozenset([move["id"]]).union(*parts) for parts in below}

    def relevant(self, target):
        """Try an attack on the target, and see what changes."""
        if self.settings["relevance"] == "none":
            return True
        measure = self.winning_parts if self.settings["relevance"] == "weak" else self.is_in
        root = self.path(target)[-1]
        before = measure(root)
        self.play({"by": None, "act": "argue", "to": target["id"]})
        after = measure(root)
        self.moves.pop()
        return before != after

    # Arguments

    def is_argument(self, move):
        option, because = self.option(move), move["because"]
        needed = {f"do({option})": self.goal, f"~do({option})": neg(self.goal)}.get(move["about"])
        if needed in closure(because):
            return False
        needed, known = needed or move["about"], closure([option, *because])
        return (
            needed in known
            and not any(neg(literal) in known for literal in known)
            and not any(
                needed in closure([option, *less])
                for less in combinations(because, len(because) - 1)
            )
            and not any("do(" in split(formula)[2][:4] for formula in because)
            and all(formula in self.agreed for formula in because if split(formula)[1] == "->")
        )

    def steps(self, move):
        """Each literal of an argument with its conditions, arrow and formula."""
        steps = {split(f)[2]: (*split(f)[:2], f) for f in [self.option(move), *move["because"]]}
        if (claim := move["about"]) not in steps:
            basis = neg(self.goal) if claim.startswith("~") else self.goal
            steps[claim] = ([basis], "=>", f"{basis} => {claim}")
        return steps

    def ordinary_premises(self, move):
        return [f for f in move["because"] if not split(f)[1] and f not in self.agreed]

    def weak_points(self, move):
        """Each attacking claim with the literal that it strikes; None for an undercut."""
        points = [(neg(premise), premise) for premise in self.ordinary_premises(move)]
        for literal, (_, arrow, formula) in self.steps(move).items():
            if arrow == "=>":
                points += [(neg(literal), literal), (f"~({formula})", None)]
        return points

    def materials(self, move, literal):
        """The defeasible rules, the last ones, and the ordinary premises below a literal."""
        conditions, arrow, formula = self.steps(move)[literal]
        below = [self.materials(move, condition) for condition in conditions]
        rules, last, premises = (set().union(*(part[i] for part in below)) for i in range(3))
        if arrow == "=>":
            return rules | {formula}, {formula}, premises
        return rules, last, premises | {formula}.intersection(self.ordinary_premises(move))

    def set_is_weaker(self, a, b):
        if not a or not b:
            return bool(a)
        above = transitive(p for chain in self.settings["order"] for p in combinations(chain, 2))
        if self.settings["comparison"] == "elitist":
            return any(all((y, x) in above for y in b) for x in a)
        return all(any((y, x) in above for y in b) for x in a)

    def is_weaker(self, a, b):
        rules, last, premises = map(self.set_is_weaker, a, b)
        if not self.settings["strength"]:
            return False
        if not a[0] and not b[0]:
            return premises
        if self.settings["strength"] == "last-link":
            return last
        return rules if not a[2] and not b[2] else rules and premises

    def defeats(self, move, target):
        own = self.materials(move, move["about"])
        return any(
            struck is None or not self.is_weaker(own, self.materials(target, struck))
            for claim, struck in self.weak_points(target)
            if claim == move["about"]
        )

    def vouches(self, move):
        return self.settings["vouching"] and move["because"] == [move["about"]]

    # Legality

    def turn_so_far(self):
        ends = [move["id"] for move in self.moves if move["act"] == "skip"]
        return self.moves[max(ends, default=0) :]

    def speaker(self):
        return self.agents[sum(move["act"] == "skip" for move in self.moves) % len(self.agents)]

    def finished(self):
        skips = len(self.agents) + 1
        return [move["act"] for move in self.moves[-skips:]] == ["skip"] * skips

    def broken_rules(self, move):
        act, settings, turn = move["act"], self.settings, self.turn_so_far()
        broken = {
            "finished": self.finished(),
            "turn": move["by"] != self.speaker(),
            "limit": len(self.moves) >= settings["max_moves"]
            or (act != "skip" and len(turn) >= settings["max_turn_moves"]),
        }
        if act == "propose":
            proposed = any(earlier["act"] == "propose" for earlier in turn)
            broken["one-proposal"] = settings["one_proposal"] and proposed
            known = move["about"] in self.options()
            broken["unique-proposal"] = settings["unique_proposal"] and known
        elif act.startswith("prefer"):
            broken["preference"] = not self.may_prefer(move)
        elif act != "skip":
            broken |= self.faults_of_reply(move)
        return {rule for rule in broken if broken[rule]}

    def fits(self, move, target):
        act, about = move["act"], move.get("about")
        if act not in ATTACKS.get(target["act"], ()) and act != SURRENDERS.get(target["act"]):
            return False
        if act == "why":
            return about in self.ordinary_premises(target) and not self.vouches(target)
        if act == "concede":
            return about in (target["about"], *(f for f in target["because"] if not split(f)[1]))
        wanted = {
            "why-propose": f"do({self.option(target)})",
            "why-reject": f"~do({self.option(target)})",
            "why": target.get("about"),
        }
        return act != "argue" or about == wanted.get(target["act"], about)

    def faults_of_reply(self, move):
        if not 1 <= move["to"] <= len(self.moves):
            return {"reply": True}
        target, act, by = self.moves[move["to"] - 1], move["act"], move["by"]
        broken = {"own-move": target["by"] == by and not self.settings["reply_to_self"]}
        if not self.fits(move, target):
            return broken | {"reply": True}
        if act == "argue" and not self.is_argument(move):
            return broken | {"argument": True}
        path, replies = self.path(target), self.replies(target)
        earlier = [r for r in replies if r["by"] == by or act not in SURRENDERS.values()]
        earlier += path if act == "argue" else []
        broken["repetition"] = content(move) in map(content, earlier)
        broken["relevance"] = not self.relevant(target)
        if act == "why":
            conceded = [r["about"] for r in replies if (r["by"], r["act"]) == (by, "concede")]
            broken["surrendered"] = move["about"] in conceded
        if act == "argue":
            broken["surrendered"] = self.surrendered_by(target, by)
            broken["defeat"] = target["act"] == "argue" and not self.defeats(move, target)
            if target["act"] == "why" and not self.vouches(move):
                questioned = {asked["about"] for asked in path if asked["act"] == "why"}
                broken["circular"] = not questioned.isdisjoint(move["because"])
        return broken

    # Preferences and outcome

    def order(self, agent, more=()):
        """The pairs (a, b) for which the agent finds a at least as good as b."""
        own = [m for m in (*self.moves, *more) if m["by"] == agent and "prefer" in m["act"]]
        equal = [m["about"][::-1] for m in own if m["act"] == "prefer-equal"]
        return transitive(map(tuple, [*(m["about"] for m in own), *equal]))

    def may_prefer(self, move):
        (a, b), by = move["about"], move["by"]
        after = self.order(by, [move])
        strict = [m["about"] for m in (*self.moves, move) if (m["by"], m["act"]) == (by, "prefer")]
        return (
            a != b
            and {a, b} <= set(self.options())
            and after != self.order(by)
            and not any((worse, better) in after for better, worse in strict)
        )

    def options(self):
        proposals = [move for move in self.moves if move["act"] == "propose"]
        options = {}
        for option in (proposal["about"] for proposal in proposals):
            roots = [proposal for proposal in proposals if proposal["about"] == option]
            if any(map(self.is_in, roots)):
                options[option] = "justifiable"
            else:
                options[option] = "invalid" if all(map(self.dropped, roots)) else "defensible"
        return options

    def dropped(self, root):
        drops = (m for m in self.moves if m["act"] == "drop-propose" and m["by"] == root["by"])
        return any(self.path(drop)[-1] is root for drop in drops)

    def winners(self):
        """A tie goes to the first name, or in edition 1 to the earlier proposal."""
        return self.best() if self.settings["edition"] == 1 else sorted(self.best())

    def best(self):
        rule, orders = self.settings["outcome"], {a: self.order(a) for a in self.agents}
        eligible = ["justifiable", "defensible"] if rule == "vote" else ["justifiable"]
        options = [option for option, status in self.options().items() if status in eligible]
        if rule == "unanimous":
            return [
                a
                for a in options
                if all((a, b) in order for order in orders.values() for b in options if b != a)
            ]
        if rule == "authority":
            order = orders[self.settings["authority"]]
            beaten = {b for a, b in order if a in options and (b, a) not in order}
            return [option for option in options if option not in beaten]
        return schulze(options, orders.values())


def content(move):
    return move["act"], move.get("about"), set(move.get("because", ()))


def schulze(options, orders):
    """Try every path between every two options."""

    def margin(a, b):
        return sum(((a, b) in order) - ((b, a) in order) for order in orders)

    margins = {pair: margin(*pair) for pair in permutations(options, 2)}

    def strongest(a, b):
        others = [option for option in options if option not in (a, b)]
        paths = ((a, *via, b) for n in range(len(others) + 1) for via in permutations(others, n))
        return max(0, *(min(margins[p[i : i + 2]] for i in range(len(p) - 1)) for p in paths))

    return [
        a for a in options if all(strongest(a, b) >= strongest(b, a) for b in options if b != a)
    ]
