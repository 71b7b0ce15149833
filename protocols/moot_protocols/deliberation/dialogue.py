"""The state of a deliberation: its proposal trees, stated preferences and outcome."""

from collections.abc import Iterable, Iterator
from itertools import chain
from math import fsum
from typing import Any
from typing import Literal as OneOf

import moot_protocols
from moot_protocols import Opening, Sentence
from moot_protocols.deliberation.consent import Consent
from moot_protocols.deliberation.discussion import Discussion, Remark
from moot_protocols.deliberation.inquiry import Inquiry
from moot_protocols.deliberation.moves import (
    ATTACKS,
    BALLOTS,
    CHECKS,
    POLLING,
    PREFERENCES,
    REMARKS,
    REPLIES,
    SURRENDERS,
    VOTES,
    Move,
    do,
    option_in,
)
from moot_protocols.deliberation.outcome import BY_PREFERENCE, OUTCOME_RULES, alphabetical
from moot_protocols.deliberation.poll import Poll
from moot_protocols.deliberation.preferences import Preferences, margin
from moot_protocols.deliberation.requirements import Requirements
from moot_protocols.deliberation.rulings import Ruling, owing, rulings
from moot_protocols.deliberation.syllogism import argument_in_tree
from moot_protocols.deliberation.terms import Terms
from moot_protocols.deliberation.tree import MAX_DEPTH, Node, reply_key
from moot_protocols.logic import Argument, Literal, mentions
from moot_protocols.logic.expressions import read_expression
from moot_protocols.logic.parser import mentioned_in
from moot_protocols.values import folded

OptionStatus = OneOf["justifiable", "defensible", "invalid"]


class Dialogue(moot_protocols.Dialogue[Terms, Move]):
    """A deliberation so far."""

    ANNOTATIONS = frozenset({"status"})
    CACHES = frozenset({"_margins", "_targets", "_winners", "_argued"})

    def setup(self) -> None:
        self.nodes: dict[int, Node] = {}
        """The moves that have a status, by id."""
        self.proposals: dict[Literal, list[Node]] = {}
        """The root of each option's tree; more than one only if `unique_proposal` is off."""
        self.dropped: set[Node] = set()
        self.preferences = {agent: Preferences() for agent in self.terms.agents}
        self.voted: dict[str, int] = {}
        """For each agent that has ranked the options, or under `outcome: utility` scored them,
        the latest move in which it did."""
        self.discussion = Discussion(self.trail)
        self.scores: dict[str, dict[Literal, float]] = {agent: {} for agent in self.terms.agents}
        self.grades: dict[str, dict[Literal, float]] = {agent: {} for agent in self.terms.agents}
        self.requirements = Requirements(self.trail)
        self.inquiry = Inquiry(self.terms, self.trail)
        self.consent = Consent(self.terms, self.trail)
        self.poll = Poll(self.terms.agents, self.trail)
        self.ordering = self.terms.settings.ordering()
        self.turn_moves = 0
        self.proposed_this_turn = False
        self.status_before: OptionStatus | None = None
        """Before the latest reply, the status of the option that it concerns."""
        self._justifiable_since: dict[Literal, int] = {}
        """For each option, the move since which it has been justifiable, or 0 if it is not."""
        self.last_spoken = 0
        """The id of the latest move that is not a skip."""
        self._latest_ballot = self._latest_news = self._latest_remark = self._skips = 0
        self._spelt: dict[str, Literal] = {}
        self._margins: dict[tuple[Literal, Literal], int] = {}
        self._targets: dict[Node, list[Node]] = {}
        self._winners: tuple[int, list[Literal]] = -1, []
        self._argued: tuple[Move, Argument] | None = None
        for option in self.terms.options:
            self._add_proposal(Node(0, Move.model_construct(by="", act="propose", about=option)))

    def checkpoint(self) -> None:
        self.trail.keep_length(self.nodes, self.proposals, self._spelt)
        self.discussion.checkpoint()
        self.inquiry.checkpoint()
        self.consent.checkpoint()
        self.poll.checkpoint()
        self.requirements.checkpoint()

    # Options and outcome

    def status(self, option: Literal) -> OptionStatus:
        roots = self.proposals[option]
        for root in roots:
            if root.is_in:
                return "justifiable"
        if self.dropped.issuperset(roots):
            return "invalid"
        return "justifiable" if self.voted and self._is_waived(option) else "defensible"

    def _is_waived(self, option: Literal) -> bool:
        """Whether all whose challenges to an option stand have it alone in first place, and each
        has voted since the dispute, or has only asked why and had a sentence since."""
        first = (frozenset([option]),)
        backers = {by for by in self.voted if self.preferences[by].tiers[:1] == first}
        if not backers or self.terms.settings.edition == 1:
            return False
        nodes = [node for root in self.proposals[option] for node in root.winning_parts()]
        latest, remarks = max(node.id for node in nodes), self.discussion.remarks

        def is_waived(node: Node) -> bool:
            by, is_question = node.move.by, node.move.act in ("why-propose", "why")
            is_answered = is_question and any(r.id > node.id and r.by != by for r in remarks)
            return by in backers and (self.voted[by] > latest or is_answered)

        return all(is_waived(node) for node in nodes if not node.supports_option)

    def option_named(self, name: Literal) -> Literal | None:
        """The proposed option with this name, whatever its capitals, spaces and quotes."""
        return name if name in self.proposals else self._spelt.get(folded(name))

    def option_of(self, move: Move) -> Literal | None:
        """The one option that a move is about, or that the move which it replies to is."""
        if move.to in self.nodes:
            return self.target(move).option
        if move.to in self.discussion.option_of:
            return self.discussion.option_of[move.to]
        if move.act == "reply":
            return self.option_of(self.moves[(move.to or 0) - 1])
        named = [option_in(literal) or literal for literal in move.literals]
        return named[0] if len(named) == 1 and named[0] in self.inquiry.options else None

    @property
    def options(self) -> dict[Literal, OptionStatus]:
        """Each option with its status, in the order proposed."""
        return {option: self.status(option) for option in self.proposals}

    def options_that_are(self, *statuses: OptionStatus) -> list[Literal]:
        return [option for option in self.proposals if self.status(option) in statuses]

    def eligible(self, *statuses: OptionStatus) -> list[Literal]:
        """The options with these statuses that may win, if enough agents prefer them."""
        return list(filter(self._is_allowed, self.options_that_are(*statuses)))

    def _is_allowed(self, option: Literal) -> bool:
        return not self.consent.rules_out(option) and self.requirements.are_met(option)

    def total_score(self, option: Literal) -> float:
        total = fsum(scores.get(option, 0) for scores in self.scores.values())
        return float(f"{total:.12g}")  # so that 0.1 + 0.2 ties with 0.3

    def margin(self, a: Literal, b: Literal) -> int:
        """How many more agents have said that they prefer `a` to `b` than the reverse."""
        if (a, b) not in self._margins:
            self._margins[a, b] = margin(self.preferences.values(), a, b)
        return self._margins[a, b]

    def winners(self) -> list[Literal]:
        """The options that the outcome rule puts first, in the order of `tie_break`."""
        if self._winners[0] != len(self.moves):
            chosen = OUTCOME_RULES[self.terms.settings.outcome](self)
            best = {chosen} if isinstance(chosen, str) else set(chosen or ())
            winners = [o for o in self.proposals if o in best and self._is_allowed(o)]
            if not self._has_votes(winners) and self.is_unvoted():
                winners = self._by_default(winners)
            winners.sort(key=self.tie_break)
            self._winners = len(self.moves), winners
        return list(self._winners[1])

    def contenders(self) -> list[Literal]:
        """The options that are in the vote."""
        if (rule := self.terms.settings.outcome) == "vote" or rule not in BY_PREFERENCE:
            return self.eligible("justifiable", "defensible")
        return self.eligible("justifiable")

    def is_unvoted(self) -> bool:
        """Whether the outcome rule goes by votes, and none that it reads has a contender."""
        is_by_vote = self.terms.settings.outcome in BY_PREFERENCE
        return is_by_vote and not self._has_votes(self.contenders())

    def _has_votes(self, options: Iterable[Literal]) -> bool:
        settings = self.terms.settings
        votes = self.scores if settings.outcome == "utility" else self.preferences
        voters = [settings.authority] if settings.authority else self.terms.agents
        return any(option in votes[by] for option in options for by in voters)

    def _by_default(self, options: list[Literal]) -> list[Literal]:
        """Which of the options may win with no vote. Sentences are not counted, since the referee
        cannot tell how much one weighs, so they decide only if they all point one way."""
        has_reason = self.discussion.has_reason
        options = [option for option in options if has_reason("for", option)] or options
        if options[1:] and not self._is_examined:
            return []
        return [option for option in options if not has_reason("against", option)]

    @property
    def _is_examined(self) -> bool:
        """Whether the options that are left have passed some test, and so may be truly level."""
        is_sifted = self.inquiry.latest and (self.nodes or any(self.consent.objections.values()))
        return bool(self.terms.goal or self.requirements.declared or is_sifted)

    def tie_break(self, option: Literal) -> tuple[int, float, Any]:
        """Fewer objections come first, then a higher sum of grades, then the name."""
        objections = len(self.consent.objections.get(option, ()))
        if self.terms.settings.edition == 1:
            return objections, 0, self.proposals[option][0].id
        grades = sum(grades.get(option, 0) for grades in self.grades.values())
        return objections, -grades, alphabetical(option)

    def tied(self) -> list[Literal]:
        """The options that share first place even by objections and grades, if several do. In
        edition 1, all that the outcome rule put first."""
        tied = winners = self.winners()
        if self.terms.settings.edition > 1:
            tied = [o for o in winners if self.tie_break(o)[:2] == self.tie_break(winners[0])[:2]]
        return tied if len(tied) > 1 else []

    def leader(self) -> Literal | None:
        """The option that wins if there is a quorum."""
        return next(iter(self.winners()), None)

    def last_news(self, option: Literal) -> int:
        """The move after which an agent's silence counts as consent to an option."""
        since = self._justifiable_since[option] or self.proposals[option][0].id or 1
        # At the move limit a late ballot counts as news, since nobody could answer it.
        is_ballot_news = not self.finished
        if self.terms.settings.edition > 1:  # a rival wants an agent's vote, and a tie its grades
            since = max([since, *map(self._justifiable_since.__getitem__, self._rivals())])
            is_ballot_news |= len(self.winners()) > 1
        said = max(self.inquiry.latest, self._latest_remark)
        return max(since, said, self._latest_ballot if is_ballot_news else 0)

    def _rivals(self) -> list[Literal]:
        """At the move limit there are none, or a last proposal could void the whole dialogue."""
        return self.eligible("justifiable") if self.finished else []

    def missing(self) -> list[str]:
        """Those who have had no real turn in which to oppose the leader."""
        leader = self.leader()
        if leader is None or not self.terms.needs_consent:
            return []
        return self.consent.missing(self.last_news(leader))

    def outcome(self) -> Literal | None:
        """The leader so far; once the dialogue is over, only with a quorum."""
        return self.leader() if self.turn or self.consent.has_quorum(self.missing()) else None

    def rulings(self, option: Literal) -> list[Ruling]:
        """The requirements and objections that rule an option out."""
        poll = None if option in self.proposals else self.poll
        return list(rulings(option, self.requirements, self.inquiry, self.consent, poll))

    def no_decision(self) -> dict[str, Any] | None:
        """Why a dialogue that is over has no outcome: a `cause`, and the agents or names in it."""
        if self.turn or self.outcome() is not None:
            return None
        absent = self.missing() if self.leader() else self.consent.missing(self.inquiry.latest)
        if absent:
            return {"cause": "failure", "agents": absent}
        if unheld := self.requirements.unheld():
            return {"cause": "unheld", "names": list(unheld)}
        if unchecked := self.requirements.uncheckable():
            return {"cause": "uncheckable", "requirements": [c.move.text for c, _ in unchecked]}
        left = [option for option in self.inquiry.options if not self.rulings(option)]
        if silent := {by: None for option in left for by in owing(option, self.requirements)}:
            return {"cause": "failure", "agents": list(silent)}
        if self.contenders():
            return {"cause": "no-votes" if self.is_unvoted() else "disagreement"}
        return {"cause": "all-ruled-out" if self.inquiry.options else "no-options"}

    def summary(self) -> dict[str, Any]:
        objections = self.consent.objections
        return {
            "options": self.options,
            "outcome_rule": self.terms.settings.outcome,
            "tied": self.tied(),
            "objections": {o: list(objections[o]) for o in self.proposals if objections.get(o)},
            "missing": self.missing(),
            "ruled_out": {
                option: [ruling.written() for ruling in found]
                for option in self.inquiry.options
                if (found := self.rulings(option))
            },
            "no_decision": self.no_decision(),
        }

    def annotations(self, move_id: int) -> dict[str, Any]:
        node = self.nodes.get(move_id)
        return {"status": node and ("in" if node.is_in else "out")}

    # Replies

    def target(self, move: Move) -> Node:
        return self.nodes[move.to or 0]

    def questions_answer(self, move: Move) -> bool:
        """Whether a move is a `why` that replies to an `answer`, and so lies in no tree."""
        is_reply = move.act == "why" and 0 < (move.to or 0) <= len(self.moves)
        return is_reply and self.moves[(move.to or 0) - 1].act == "answer"

    def argument(self, move: Move) -> Argument:
        """The argument in an `argue` move; raises `BadArgument`."""
        if self._argued is None or self._argued[0] is not move:
            option = self.target(move).option
            self._argued = move, argument_in_tree(move.literal, move.because, option, self.terms)
        return self._argued[1]

    def targets(self, root: Node) -> list[Node]:
        """The moves that the losing side of a tree must attack to turn it, the deepest first."""
        if root not in self._targets:
            strong = self.terms.settings.relevance == "strong"
            targets = [
                node
                for node in root.winning_parts()
                if node.is_in and not node.surrendered and not (strong and node.first_unmoved())
            ]
            self.trail.put(self._targets, root, targets[::-1])
        return self._targets[root]

    def claims_against(self, node: Node) -> list[Literal]:
        """The claims that an `argue` in reply to this node can have."""
        if node.argument:
            return list(node.argument.weak_points)
        if node.move.act == "why":
            return [node.move.literal]
        answers = {"why-propose": [do(node.option)], "why-reject": ["~" + do(node.option)]}
        return answers.get(node.move.act, [])

    def questionable(self, node: Node) -> tuple[Literal, ...]:
        """The premises of a node that `why` may ask about."""
        if node.argument is None or (node.argument.is_bare and self.terms.settings.vouching):
            return ()
        return node.argument.premises

    def concedable(self, node: Node) -> list[Literal]:
        if node.argument is None:
            return []
        listed = (formula for formula in node.move.because if formula in node.argument.steps)
        return list(dict.fromkeys((node.argument.claim, *listed)))

    def candidates(self, act: str) -> Iterator[Move]:
        by = self.speaker
        if act == "skip":
            yield self.decline()
        elif act in PREFERENCES:
            for a in self.proposals:
                yield from (Move(by=by, act=act, about=(a, b)) for b in self.proposals if a != b)
        elif act in ("object", "withdraw"):
            yield from (Move(by=by, act=act, about=option) for option in self.proposals)
        elif act in REPLIES and act != "argue":
            for node in self._open_to(act):
                if act in ("why", "concede"):
                    for about in self.questionable(node) if act == "why" else self.concedable(node):
                        yield Move(by=by, act=act, to=node.id, about=about)
                else:
                    yield Move(by=by, act=act, to=node.id)
        if act == "why" and self.requirements.checks:
            for id, move in enumerate(self.moves, 1):
                if move.result in ("yes", "no"):
                    yield from (Move(by=by, act=act, to=id, about=o) for o in move.literals)
        elif act == "hold":
            yield from (Move(by=by, act=act, about=name) for name in self.requirements.sought)

    def openings(self) -> Iterator[Opening]:
        settings = self.terms.settings
        if self.turn is None or not self._has_room():
            return
        if self.may_propose:
            yield Opening("propose", {}, "an option")
        if settings.inquiry:
            yield from self._remarks_open()
            if self.terms.has_veto(self.speaker):
                yield Opening("require", {}, "a name for what an option must meet")
            yield Opening("ask", {}, "what you want to know about")
            yield Opening("tell", {}, "premises or rules that bear on an open question")
            if self.poll.callers:
                yield Opening("poll", {}, "where you would place the options")
            for check in self.requirements.checks.values():
                if self.speaker in self.requirements.respondents(check):
                    yield Opening("answer", {"to": check.id}, "your answer")
            if len(self.proposals) > 1:
                yield Opening("rank", {}, "the options, the best first")
            if self.proposals and settings.outcome == "utility":
                yield Opening("score", {}, "what each option is worth to you")
            elif len(self.winners()) > 1 and settings.edition > 1:
                yield Opening("grade", {}, "a grade from 0 to 10 for each option that ties")
        for node in self._open_to("argue"):
            claims = self.claims_against(node)
            if claims and self.speaker not in node.given_up_by and node.depth < MAX_DEPTH:
                fields = {"to": node.id} | ({"about": claims[0]} if len(claims) == 1 else {})
                yield Opening("argue", fields, Sentence("an argument that {:clause or}", claims))

    def _remarks_open(self) -> Iterator[Opening]:
        """A reply may follow any move. Those listed are to the questions of others."""
        questions = {r.id: r.by for r in self.discussion.remarks if r.kind == "question"}
        whys = (n for n in self.nodes.values() if n.move.act.startswith("why") and n.is_in)
        questions |= {node.id: node.move.by for node in whys}
        replies = self.discussion.replies()
        for id, asker in questions.items():
            if self.speaker not in (asker, *(reply.by for reply in replies[id])):
                yield Opening("reply", {"to": id}, "your answer, in a sentence")
        if self.inquiry.options:
            yield Opening("support", {}, "an option, and a sentence in its favour")
            yield Opening("oppose", {}, "an option, and a sentence against it")
        yield Opening("question", {}, "a question, in a sentence")

    def _has_room(self) -> bool:
        in_turn = self.turn_moves < self.terms.settings.max_turn_moves
        return in_turn and self.consent.moves_left(self.speaker) > 0

    def _open_to(self, act: str) -> Iterator[Node]:
        settings = self.terms.settings
        for node in list(self.nodes.values()):
            if (
                (act in ATTACKS[node.move.act] or act == SURRENDERS.get(node.move.act))
                and (settings.reply_to_self or node.move.by != self.speaker)
                and node.attack_is_relevant(settings.relevance)
            ):
                yield node

    @property
    def may_propose(self) -> bool:
        """Only a proposal that can be challenged calls for a turn of its own."""
        terms = self.terms
        return not (self.proposed_this_turn and terms.settings.one_proposal and terms.goal)

    def decline(self) -> Move:
        return Move(by=self.speaker, act="skip")

    def forfeit(self) -> Move:
        return Move(by=self.speaker, act="skip", forfeit=self.terms.needs_consent)

    def is_news(self, move: Move) -> bool:
        """A vote is none, unless it comes with a sentence."""
        return bool(move.say.strip()) or not (move.act == "skip" or move.act in VOTES)

    def discloses(self, move: Move) -> Iterable[str]:
        """To hold a column, or to lack a value in it, only answers another agent's use of its
        name. A requirement's name is its owner's own wording."""
        if move.act == "test":
            return mentioned_in(read_expression(move.text))
        formulas = () if move.act == "hold" else (*move.literals, *move.because)
        atoms = (atom for formula in formulas for atom in mentions(formula))
        check = self.requirements.checks.get(move.to or 0) if move.values else None
        columns = check.names if check and check.move.wants in ("value", "top") else ()
        return chain(atoms, columns, chain.from_iterable(move.values))

    def free_text(self, move: Move) -> Iterable[str]:
        return [move.say] if move.act in CHECKS else super().free_text(move)

    # Updates

    def propose(self, move: Move) -> None:
        """Starts a proposal tree."""
        root = self.nodes[len(self.moves)] = Node(len(self.moves), move)
        self._add_proposal(root)
        self.proposed_this_turn = True

    def _add_proposal(self, root: Node) -> None:
        option = root.option
        self.trail.keep_length(roots := self.proposals.setdefault(option, []))
        roots.append(root)
        self._spelt.setdefault(folded(option), option)
        self.inquiry.add_option(option, root.id)
        self.requirements.name(option)
        self._note_status(option)

    def remark(self, move: Move) -> None:
        """Keeps the sentence for the verdict."""
        self._latest_remark = id = len(self.moves)
        remark = Remark(id, move.by, REMARKS[move.act], move.text, move.to)
        self.discussion.add(remark, self.option_of(move))

    def attack(self, move: Move) -> None:
        """Joins the target's tree as an attacker that is in."""
        target, id = self._replied_to(move), len(self.moves)
        argument = self.argument(move) if move.act == "argue" else None
        node = self.nodes[id] = Node(id, move, target, argument)
        target.attach(node, self.trail)
        if argument:
            self.inquiry.argue(move.by, argument.steps.values(), move.because, id)
        self._note_status(target.option)

    def question(self, move: Move) -> None:
        """Joins the target's tree as an attacker that is in. After an answer, asks for the values
        behind it."""
        if self.questions_answer(move):
            respondent = self.moves[(move.to or 0) - 1].by
            self.requirements.question(move, len(self.moves), respondent)
        else:
            self.attack(move)

    def surrender(self, move: Move) -> None:
        """Binds the speaker. Once all but its player have surrendered, the target stays in."""
        target = self._replied_to(move)
        self.trail.add(target.replies, reply_key(move, surrendering=True))
        target.surrenders.append(len(self.moves))
        if move.act == "drop-propose" and move.by == target.root.move.by:
            self.trail.add(self.dropped, target.root)
        if move.act != "concede" or move.about == target.move.about:
            target.given_up_by.add(move.by)
            others = len(target.given_up_by) - (target.move.by in target.given_up_by)
            target.surrendered = others == len(self.terms.agents) - 1
            target.update_status()
            self._note_status(target.option)
        if move.act == "retract":
            self.inquiry.retract(move.by, target.move.literal)

    def _note_status(self, option: Literal) -> None:
        since = 0
        if self.status(option) == "justifiable":
            since = self._justifiable_since.get(option) or len(self.moves)
        self.trail.put(self._justifiable_since, option, since)

    def _replied_to(self, move: Move) -> Node:
        target = self.target(move)
        if self.trail.steps is not None:
            target.checkpoint(self.trail)
        self.status_before = self.status(target.option)
        self._targets.pop(target.root, None)
        return target

    def prefer(self, move: Move) -> None:
        """Extends the speaker's order on the options."""
        better, worse = move.pair
        self._margins = {}
        self.preferences[move.by].add(better, worse, self.trail)
        if move.act == "prefer-equal":
            self.preferences[move.by].add(worse, better, self.trail)

    def rank(self, move: Move) -> None:
        """Replaces the speaker's order on the options."""
        self.trail.put(self.preferences, move.by, Preferences(move.order))
        self._margins = {}
        if self.terms.settings.outcome != "utility":
            self.trail.put(self.voted, move.by, len(self.moves))

    def score(self, move: Move) -> None:
        """Sets the speaker's scores for these options."""
        self.trail.put(self.voted, move.by, len(self.moves))
        for option, score in move.scores:
            self.trail.put(self.scores[move.by], option, score)

    def grade(self, move: Move) -> None:
        """Replaces the speaker's grades."""
        self.trail.put(self.grades, move.by, dict(move.scores))

    def raise_objection(self, move: Move) -> None:
        """Counts the speaker against these options."""
        for option in move.literals:
            self.consent.add_objection(move.by, option, len(self.moves))

    def withdraw_objection(self, move: Move) -> None:
        """No longer counts the speaker against these options."""
        for option in move.literals:
            self.consent.remove_objection(move.by, option)

    def ask(self, move: Move) -> None:
        """Opens the questions."""
        for option in self.inquiry.ask(move.literals, len(self.moves)):
            self.requirements.name(option)

    def survey(self, move: Move) -> None:
        """Calls for polls and for more options, and opens the questions for all options."""
        self.poll.survey(move, len(self.moves))
        self.inquiry.survey(move.literals, len(self.moves))

    def suggest(self, move: Move) -> None:
        """Leaves it to whoever has these options on a list to name them."""
        self.poll.suggested |= dict.fromkeys(move.digests)

    def take_poll(self, move: Move) -> None:
        """Notes where the speaker would place the options."""
        self.poll.record(move)

    def tell(self, move: Move) -> None:
        """Makes the speaker a witness, and opens the conditions of the rules."""
        self.inquiry.tell(move.by, move.because, len(self.moves))

    def recant(self, move: Move) -> None:
        """The speaker is no longer a witness to these."""
        self.inquiry.latest = len(self.moves)
        for formula in move.because:
            self.inquiry.retract(move.by, formula)

    def require(self, move: Move) -> None:
        """From now on an option can win only if the speaker has answered yes for it."""
        self.requirements.require(move, len(self.moves))

    def seek(self, move: Move) -> None:
        """Unless they are `optional`, no option can win until someone holds these names."""
        self.requirements.seek(move)

    def hold(self, move: Move) -> None:
        """Makes the speaker one of those who answer tests of these columns."""
        self.requirements.hold(move)

    def put_test(self, move: Move) -> None:
        """Puts the test to those who hold its columns, for each option that is still in play."""
        self.requirements.test(move, len(self.moves))

    def answer(self, move: Move) -> None:
        """Records the speaker's word. A requirement's no or unknown rules the options out."""
        self.requirements.answer(move)

    def advance(self, move: Move) -> None:
        self.consent.count(move, len(self.moves), not self.turn_moves)
        if self.is_news(move):
            self._latest_news = len(self.moves)
        if move.say.strip():
            remark = Remark(len(self.moves), move.by, "said", move.say)
            self.discussion.add(remark, self.option_of(move))
        if self.voted and (move.say or move.act in VOTES or move.act in REMARKS):
            for option in self.proposals:  # a challenge may have been waived
                self._note_status(option)
        if move.act == "skip":
            self._skips = 1 if move.waiting else self._skips + 1
            self.turn_moves, self.proposed_this_turn = 0, False
            self.finished = self._skips > len(self.terms.agents) or self._all_have_voted()
            self.pass_turn()
        else:
            self._skips, self.last_spoken = 0, len(self.moves)
            self.turn_moves += 1
            if move.act in BALLOTS:
                self._latest_ballot = len(self.moves)
            elif move.act in CHECKS or (move.act in POLLING and self.terms.settings.edition > 1):
                self.inquiry.latest = len(self.moves)
        self.stage = "decided" if self.finished else "deliberating" if self.proposals else "opening"

    def _all_have_voted(self) -> bool:
        """Once there is an inquiry or a goal to argue for, a vote may itself call for more."""
        return (
            len(self.voted) == len(self.terms.agents)
            and not (self.terms.goal or self.inquiry.latest)
            and not self.consent.missing(self._latest_news or 1)
            and len(self.winners()) == 1
        )
