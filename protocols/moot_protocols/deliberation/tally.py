"""How the options that nobody rules out fare under the outcome rule, in a few words."""

from collections.abc import Collection

from moot_protocols.deliberation.dialogue import Dialogue
from moot_protocols.deliberation.moves import UNVALUED, do
from moot_protocols.deliberation.outcome import BY_PREFERENCE
from moot_protocols.deliberation.phrases import cause_in_words
from moot_protocols.deliberation.sayings import speaker
from moot_protocols.deliberation.testimony import names
from moot_protocols.logic import Literal
from moot_protocols.view import speaker_of
from moot_protocols.words import Words

_RANKINGS = ("top", "order")


class Tally:
    """Words one dialogue's rankings, scores and polls."""

    def __init__(self, dialogue: Dialogue, words: Words) -> None:
        self._dialogue, self._name = dialogue, words.name
        self._rule, self._winners = dialogue.terms.settings.outcome, dialogue.winners()
        self.contenders, self._is_unvoted = dialogue.contenders(), dialogue.is_unvoted()
        self.voters = list(dialogue.voted)
        if self._rule != "utility":
            self.voters = [by for by, order in dialogue.preferences.items() if not order.is_empty]

    def win(self, leader: Literal, among: str, is_last_left: bool) -> str:
        """`among` says which options were in the vote, where that was not all of them."""
        dialogue, orders = self._dialogue, self._dialogue.preferences
        if len(self._winners) > 1:
            others = names(map(self._name, (dialogue.tied() or self._winners)[1:]))
            level = f"{self.no_votes}, and it ties" if self._is_unvoted else "ties"
            return f"{level} with {others}, but {self._tie_settled()}"
        if self._rule not in BY_PREFERENCE:
            return f'the rule "{self._rule}" picks it'
        if self._is_unvoted and self.contenders[1:]:
            if dialogue.discussion.has_reason("for", leader):
                return f"{self.no_votes}, but it alone has reasons for it and none against"
            return f"{self.no_votes}, but it alone has no reason against it"
        only = "proposal left" if len(dialogue.proposals) > 1 else "one proposed"
        alone = f"it is the only {'option left' if is_last_left else only}"
        if not self.voters:
            return f"{alone}, and {self.no_votes}"
        if self._rule == "utility":
            return f"has the highest sum of scores{among}{self._sum(leader)}"
        # With no rival left, even a voter who put it last would rank it first of those left.
        field = self.contenders if self.contenders[1:] else dialogue.proposals
        rivals = [option for option in field if option != leader]
        keen = [
            by
            for by in self.voters
            if leader in orders[by] and all(orders[by].compare(leader, r) > 0 for r in rivals)
        ]
        if (authority := dialogue.terms.settings.authority) in keen:
            return f"{self._voter(authority)}, who decides, ranks it first{among}"
        if len(self.contenders) == 1 and not keen:
            return f"{alone}, though nobody puts it above all others"
        if not keen:
            return "does best in the vote, though nobody puts it above all others"
        first = f"{self._voters(keen, 'ranks', 'rank')} it first{among}"
        if keen == self.voters or not self.contenders[1:]:
            return first
        return f"{'leads' if dialogue.turn else 'wins'} the vote: {first}"

    def loss(self, option: Literal) -> str:
        """Why an option that is in the vote does not lead."""
        dialogue, leader = self._dialogue, next(iter(self._winners), None)
        if leader and option in self._winners:
            return f"ties, but {self._name(leader)} {self._tie_settled(option)}"
        if unvalued := self.unvalued(option):
            return unvalued
        if self._is_unvoted:
            return self._reasons(option)
        if self._rule == "utility":
            total = "has a lower sum of scores" if leader else "its scores add up to less than zero"
            return f"{total}{self._sum(option)}"
        if self._rule not in BY_PREFERENCE:
            return f'the rule "{self._rule}" does not pick it'
        orders, authority = dialogue.preferences, dialogue.terms.settings.authority
        for rival in dict.fromkeys((*self._winners[:1], *self.contenders)):
            above = [agent for agent, order in orders.items() if order.compare(rival, option) > 0]
            below = [agent for agent, order in orders.items() if order.compare(rival, option) < 0]
            name = self._name(rival)
            if authority in above:
                return f"{self._voter(authority)}, who decides, prefers {name}"
            if above and (self._rule == "unanimous" or not (below or authority)):
                return f"{self._voters(above, 'prefers', 'prefer')} {name}"
            if len(above) > len(below) and not authority:
                against = f"; {self._voters(below, 'does', 'do')} not"
                return f"{self._voters(above, 'prefers', 'prefer')} {name}{against}"
        return "not everyone has ranked it first"

    def _reasons(self, option: Literal) -> str:
        """Who spoke for and against an option that has no vote."""
        dialogue, parts = self._dialogue, []
        for side in ("for", "against"):
            remarks = (r for r in dialogue.discussion.about(option) if r.kind == side)
            if speakers := dict.fromkeys(speaker(dialogue, remark.id) for remark in remarks):
                parts.append(f"{names(speakers)} spoke {side} it")
        return "; ".join(parts) or (f"{self.no_votes} yet" if dialogue.turn else "no vote for it")

    def unproposed(self, option: Literal) -> str:
        """Why nobody put an option to the vote, as far as the proposals and polls show."""
        dialogue, leader = self._dialogue, next(iter(self._winners), "")
        text = f"nobody {'has ' if dialogue.turn else ''}proposed it"
        named = dialogue.inquiry.questions.get(do(option))
        namer = speaker(dialogue, named) if named else None
        if leader and not dialogue.turn and namer == speaker_of(dialogue.proposals[leader][0].move):
            text = f"{namer} named it, but proposed {self._name(leader)}"
        polls = dialogue.poll.places.items()
        gaps = {by: at[leader] - at[option] for by, at in polls if leader in at and option in at}
        if (above := [by for by, gap in gaps.items() if gap > 0]) and min(gaps.values()) >= 0:
            return (
                f"{text}; in a poll, {self.who(above, 'puts', 'put')} {self._name(leader)} higher"
            )
        return f"meets the requirements; {text}" if dialogue.requirements.declared else text

    def unvalued(self, option: Literal) -> str:
        """Says so if the record shows that some agent could not work out an option's worth."""
        dialogue = self._dialogue
        for test in dialogue.requirements.checks.values():
            answers = (test.answer(by, option) for by in test.answers)
            found = list(answers) if test.move.wants in _RANKINGS else []
            if found and found[0] and not any(answer and answer.value for answer in found):
                cause = cause_in_words(found[0].move.cause, found[0].move.column)
                return f"cannot be valued by {test.move.by}: {cause}"
        unable = [by for by, s in dialogue.scores.items() if s.get(option, 0) <= UNVALUED / 2]
        return f"cannot be valued by {names(unable)}" if unable else ""

    def who(self, agents: Collection[str], singular: str, plural: str) -> str:
        """Some agents, with the verb that agrees with them."""
        if len(agents) > 2 and set(agents) == set(self._dialogue.terms.agents):
            return f"everyone {singular}"
        return f"{names(agents)} {singular if len(agents) == 1 else plural}"

    def _voters(self, agents: Collection[str], singular: str, plural: str) -> str:
        return self.who(list(map(self._voter, agents)), singular, plural)

    def _voter(self, agent: str) -> str:
        voted = self._dialogue.voted
        return speaker(self._dialogue, voted[agent]) if agent in voted else agent

    @property
    def no_votes(self) -> str:
        dialogue = self._dialogue
        has, authority = "has " if dialogue.turn else "", dialogue.terms.settings.authority
        if authority and authority not in self.voters:
            return f"{authority}, who decides, {'has not voted' if has else 'did not vote'}"
        if self._rule == "utility" and not self.voters:
            return f"nobody {has}scored the options"
        return f"nobody {has}voted{' on the options that are left' if self.voters else ''}"

    def _sum(self, option: Literal) -> str:
        total = self._dialogue.total_score(option)
        return "" if total <= UNVALUED / 2 else f" ({total:,.12g})"

    def _tie_settled(self, rival: Literal | None = None) -> str:
        """Why the first of the options that tie is chosen, as the rest of a sentence about it."""
        dialogue = self._dialogue
        first, second, *_ = keys = list(map(dialogue.tie_break, self._winners))
        second = dialogue.tie_break(rival) if rival else second
        if first[0] < second[0]:
            return "has the fewest objections"
        is_old = dialogue.terms.settings.edition == 1
        reason = "was proposed first" if is_old else "comes first by name"
        if first[1] < second[1]:
            reason = "is wanted more strongly, by the grades given"
        return reason + (" of those with the fewest objections" if first[0] < keys[-1][0] else "")
