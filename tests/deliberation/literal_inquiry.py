"""Inquiry and consent read word for word, on top of the literal judge of the paper's rules."""

import re
from itertools import chain

from tests.deliberation.literal_judge import Judge, schulze, split

DEFAULTS = {
    "inquiry": True,
    "veto": "everyone",
    "quorum": "everyone",
    "sources": {},
    "authority": None,
}
BALLOTS = ("object", "withdraw", "rank", "score", "grade")
POLLS = ("survey", "poll", "suggest")
ACTS = ("ask", "tell", "recant", *POLLS, *BALLOTS)


def atom(literal):
    return literal.removeprefix("~")


def listed(value):
    return [value] if isinstance(value, str) else list(value)


def opens(formula):
    conditions, arrow, conclusion = split(formula)
    applies = [f"({formula.replace('->', '=>', 1)})"] if arrow else []
    return {atom(conclusion), *map(atom, conditions), *applies}


class InquiryJudge(Judge):
    acts = ACTS

    def __init__(self, agents, goal, agreed, settings):
        super().__init__(list(agents), goal, agreed, DEFAULTS | settings)

    def of(self, *acts):
        return [move for move in self.moves if move["act"] in acts]

    # Questions and witnesses

    def questions(self, telling=()):
        found = {atom(self.goal), *(move["about"] for move in self.of("propose"))}
        for move in self.of("ask"):
            asked = set(map(atom, listed(move["about"])))
            found |= asked | {question[3:-1] for question in asked if question.startswith("do(")}
        for move in self.of("tell"):
            found = found.union(*map(opens, move["because"]))
        for move in self.of("argue"):
            found = found.union(*map(opens, move["because"]))
            if atom(move["about"]).startswith("do("):
                found |= opens(self.steps(move)[move["about"]][2])
        for _ in range(len(self.agreed) + len(telling)):
            for formula in (*self.agreed, *telling):
                if atom(split(formula)[2]) in found:
                    found |= opens(formula)
        return found

    def witnesses(self, formula, before=None):
        found = set()
        for move in self.moves[:before]:
            if formula in move.get("because", ()) and formula not in self.agreed:
                if move["act"] == "recant":
                    found.discard(move["by"])
                elif move["act"] == "tell" or not found:
                    found.add(move["by"])
            if move["act"] == "retract" and self.moves[move["to"] - 1]["about"] == formula:
                found.discard(move["by"])
        return found

    def is_source(self, agent, formula):
        predicate = re.findall(r"\w+", formula)[-1]
        sources = self.settings["sources"]
        return formula in self.agreed or agent in sources.get(predicate, sources.get("*", [agent]))

    # Positions

    def objectors(self, option):
        def objects(agent):
            moves = [m for m in self.of("object", "withdraw") if option in listed(m["about"])]
            return [m["act"] for m in moves if m["by"] == agent][-1:] == ["object"]

        return set(filter(objects, self.agents))

    def ranking(self, agent):
        rankings = [move["order"] for move in self.of("rank") if move["by"] == agent]
        return [set(listed(tier)) for tier in rankings[-1]] if rankings else None

    def order(self, agent, more=()):
        if (tiers := self.ranking(agent)) is None:
            return super().order(agent, more)
        place = {option: len(tiers) for option in self.options()}
        place |= {option: index for index, tier in enumerate(tiers) for option in tier}
        return {(a, b) for a in place for b in place if place[a] <= place[b]}

    def scores(self, agent):
        own = (move["scores"] for move in self.of("score") if move["by"] == agent)
        return {option: score for scores in own for option, score in scores.items()}

    def grades(self, agent):
        return [{}, *(move["scores"] for move in self.of("grade") if move["by"] == agent)][-1]

    def polled(self, agent, more=()):
        """Each option's place, whether the agent would object to it, and the bound on the rest."""
        polls = [move for move in (*self.of("poll"), *more) if move["by"] == agent]
        places = {
            option: (place, option in listed(move.get("about", ())))
            for move in polls
            for option, place in move.get("scores", {}).items()
        }
        return places, [move.get("rest") for move in polls[-1:]]

    def spoken_since(self, id):
        return any(move["act"] != "skip" for move in self.moves[id:])

    # Legality

    def finished(self):
        """A skip that is waiting is the first of a new count."""
        later = self.moves[-len(self.agents) :]
        return super().finished() and not any(move.get("waiting") for move in later)

    def may_wait(self, move):
        turns = [0, *(skip["id"] for skip in self.of("skip") if skip["by"] == move["by"])]
        is_able = not move.get("forfeit") and not self.spent(move["by"])
        return self.settings["inquiry"] and is_able and self.spoken_since(turns[-1])

    def spent(self, agent, before=None):
        limit = self.settings["max_moves"]
        share = max(limit // len(self.agents), 10) if self.settings["quorum"] else limit
        return sum(move["by"] == agent for move in self.moves[:before]) >= share

    def broken_rules(self, move):
        act, by = move["act"], move["by"]
        if act in self.acts:
            broken = super().broken_rules({"by": by, "act": "skip"}) | self.faults_of_inquiry(move)
            if len(self.turn_so_far()) >= self.settings["max_turn_moves"]:
                broken.add("limit")
        else:
            broken = super().broken_rules(move)
        if act != "skip" and self.spent(by):
            broken.add("limit")
        if move.get("waiting") and not self.may_wait(move):
            broken.add("waiting")
        for formula in move["because"] if act in ("tell", "argue") else ():
            if not self.is_source(by, formula) and (act == "tell" or not self.witnesses(formula)):
                broken.add("source")
        return broken

    def can_be_told(self, formulas):
        return formulas and not any(
            (split(f)[1] == "->" and f not in self.agreed) or "do(" in split(f)[2][:4]
            for f in formulas
        )

    def faults_of_inquiry(self, move):
        act, by = move["act"], move["by"]
        broken = {"inquiry": not self.settings["inquiry"]}
        if act == "ask":
            asked = list(map(atom, listed(move["about"])))
            broken["repetition"] = len(set(asked) - self.questions()) < len(asked)
        elif act == "tell":
            told = move["because"]
            conclusions = [split(formula)[2] for formula in told]
            broken["relevance"] = not self.questions(told).issuperset(map(atom, conclusions))
            broken["repetition"] = any(f in self.agreed or by in self.witnesses(f) for f in told)
            broken["argument"] = not self.can_be_told(told)
        elif act == "recant":
            broken["repetition"] = any(by not in self.witnesses(f) for f in move["because"])
            broken["argument"] = not self.can_be_told(move["because"])
        elif act == "survey":
            own = [survey for survey in self.of("survey") if survey["by"] == by]
            broken["repetition"] = own and not self.spoken_since(own[-1]["id"])
        elif act == "poll":
            is_placed = set(listed(move.get("about", ()))) <= set(move.get("scores", ()))
            broken["repetition"] = not is_placed or self.polled(by, [move]) == self.polled(by)
        elif act == "suggest":
            earlier = {digest for other in self.of("suggest") for digest in other["digests"]}
            broken["repetition"] = earlier.issuperset(move["digests"])
        elif act in BALLOTS:
            tiers = [listed(tier) for tier in move.get("order", ())]
            named = [*listed(move.get("about", ())), *move.get("scores", ()), *chain(*tiers)]
            broken["proposed"] = len(set(named) & set(self.options())) < len(named)
            broken["score"] = act == "score" and self.settings["outcome"] != "utility"
            broken["score"] |= act == "grade" and not set(move["scores"].values()) <= {*range(11)}
            broken["repetition"] = {
                "object": any(by in self.objectors(option) for option in named),
                "withdraw": any(by not in self.objectors(option) for option in named),
                "rank": self.ranking(by) == list(map(set, tiers)),
                "score": self.scores(by) | move.get("scores", {}) == self.scores(by),
                "grade": self.grades(by) == move.get("scores"),
            }[act]
        return {rule for rule in broken if broken[rule]}

    # Outcome

    def vetoers(self):
        """Those who have a veto by name or by the outcome rule."""
        settings = self.settings
        if not settings["inquiry"] and not settings["quorum"]:
            return set()
        everyone = self.agents if settings["outcome"] == "unanimous" else []
        named = [] if settings["veto"] in ("everyone", "nobody") else listed(settings["veto"])
        return {*named, settings["authority"], *everyone} - {None}

    def has_veto(self, agent):
        return self.settings["veto"] == "everyone" or agent in self.vetoers()

    def can_win(self, option):
        objectors = self.objectors(option)
        return len(objectors) <= len(self.agents) / 2 and not any(map(self.has_veto, objectors))

    def options(self):
        options = super().options()
        waived = (o for o, status in options.items() if status == "defensible" and self.waived(o))
        return options | dict.fromkeys(waived, "justifiable")

    def waived(self, option):
        """No generated move has free text, so only a later vote waives a challenge."""
        roots = [move for move in self.of("propose") if move["about"] == option]
        ids = set().union(*(part for root in roots for part in self.winning_parts(root)))
        against = [self.moves[id - 1] for id in ids if len(self.path(self.moves[id - 1])) % 2 == 0]
        votes = self.of("score" if self.settings["outcome"] == "utility" else "rank")
        late = {move["by"] for move in votes if move["id"] > max(ids)}
        return self.settings["edition"] == 2 and all(
            move["by"] in late and (self.ranking(move["by"]) or [()])[0] == {option}
            for move in against
        )

    def tie_break(self, option):
        if self.settings["edition"] == 1:
            return len(self.objectors(option)), list(self.options()).index(option)
        grades = sum(self.grades(agent).get(option, 0) for agent in self.agents)
        return len(self.objectors(option)), -grades, option

    def winners(self):
        rule, orders = self.settings["outcome"], {a: self.order(a) for a in self.agents}
        statuses = ["justifiable", "defensible"] if rule == "vote" else ["justifiable"]
        options = [
            option
            for option, status in self.options().items()
            if status in statuses and self.can_win(option)
        ]
        if rule == "utility":
            total = {o: sum(self.scores(a).get(o, 0) for a in self.agents) for o in options}
            best = [o for o in options if total[o] == max(total.values()) >= 0]
        elif rule == "unanimous":
            pairs = {a: {(a, b) for b in options if b != a} for a in options}
            best = [a for a in options if all(pairs[a] <= order for order in orders.values())]
        elif rule == "authority":
            order = orders[self.settings["authority"]]
            beaten = {b for a, b in order if a in options and (b, a) not in order}
            best = [option for option in options if option not in beaten]
        else:
            best = schulze(options, orders.values())
        return sorted(best, key=self.tie_break)

    def was_justifiable(self, option):
        """After each move in turn."""
        past, history = InquiryJudge(self.agents, self.goal, self.agreed, self.settings), []
        for move in self.moves:
            past.play(move)
            history.append(past.options().get(option) == "justifiable")
        return history

    def became_justifiable(self, option):
        """For an option that is not justifiable now, when it was proposed."""
        history = self.was_justifiable(option)
        rises = [id for id, now in enumerate(history, 1) if now and not [0, *history][id - 1]]
        return rises[-1 if history[-1] else 0]

    def missing(self, option):
        is_current = self.settings["edition"] == 2
        acts = set(self.acts) - set(BALLOTS) - (set() if is_current else {"poll", "suggest"})
        if not self.finished() or (is_current and len(self.winners()) > 1):
            acts |= set(BALLOTS)
        news = [move["id"] for move in self.of(*acts)]
        for rival, status in self.options().items():
            if is_current and self.finished() and status == "justifiable" and self.can_win(rival):
                news.append(self.became_justifiable(rival))
        for move in self.of("argue"):
            given = set(move["because"]) - set(self.agreed)
            if not all(self.witnesses(formula, move["id"] - 1) for formula in given):
                news.append(move["id"])
        since = max([self.became_justifiable(option), *news])
        real = [m for m in self.of("skip") if m["id"] > since and not m.get("forfeit")]
        failed = [m for m in self.of("skip") if m.get("forfeit")]
        failed = [m for m in failed if not self.spent(m["by"], before=m["id"] - 1)]

        def counts(skip):
            spoke = self.moves[skip["id"] - 2]["act"] != "skip"
            later = [m for m in self.moves[skip["id"] - 1 :] if m["by"] == skip["by"]]
            waits = any(move.get("waiting") for move in later)
            return not waits and not (spoke and any(move in failed for move in later))

        return [a for a in self.agents if not any(m["by"] == a for m in filter(counts, real))]

    def outcome(self):
        leader = next(iter(self.winners()), None)
        if not leader or not (self.finished() or len(self.moves) >= self.settings["max_moves"]):
            return leader
        missing, quorum = self.missing(leader), self.settings["quorum"]
        needed = len(self.agents) if quorum == "everyone" else quorum
        is_met = len(self.agents) - len(missing) >= needed and not self.vetoers() & set(missing)
        return leader if is_met else None
