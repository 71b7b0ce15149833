"""The state of a deliberation outside its trees: questions, objections, preferences and scores."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator
from itertools import chain

from moot_protocols import Table
from moot_protocols.deliberation.dialogue import Dialogue
from moot_protocols.deliberation.inquiry import question_of
from moot_protocols.deliberation.moves import PREFERENCES, Move
from moot_protocols.logic import Formula, Literal, atom_of
from moot_protocols.logic.formulas import variables_in
from moot_protocols.logic.knowledge import signature_of
from moot_protocols.words import Words


class Tables:
    """A deliberation's tables. A page asks for them after every move, so moves are read once."""

    def __init__(self, dialogue: Dialogue, words: Words) -> None:
        self._dialogue, self._words, self._name = dialogue, words, words.name
        self._moves_read = 0
        self._askers: dict[Literal, str] = {}
        self._answerers: dict[Hashable, dict[str, None]] = defaultdict(dict)
        self._rankings: dict[str, tuple[str, str]] = {}
        """For each agent, its preferences as text, and the last option in that text."""

    def current(self) -> Iterator[Table]:
        return (table for table in self._all() if table.rows)

    def unanswered(self) -> list[Literal]:
        """The questions on which neither a move nor the terms say anything."""
        self._catch_up()
        agreed = {topic for formula in self._dialogue.terms.agreed for topic in _topics(formula)}
        silent = (question for question, _, answerers in self._questions() if not answerers)
        return [question for question in silent if agreed.isdisjoint(_topics_for(question))]

    def _questions(self) -> Iterator[tuple[Literal, str, Collection[str]]]:
        """Each question, with who asked it and who answered."""
        for question, asker in self._askers.items():
            if question not in self._dialogue.inquiry.options:
                answers = (self._answerers.get(topic, ()) for topic in _topics_for(question))
                yield question, asker, dict.fromkeys(chain.from_iterable(answers))

    def _catch_up(self) -> None:
        for move in self._dialogue.moves[self._moves_read :]:
            self._read(move)
        self._moves_read = len(self._dialogue.moves)

    def _all(self) -> Iterator[Table]:
        dialogue, consent = self._dialogue, self._dialogue.consent
        self._catch_up()
        questions = [
            (self._words.clause(question), asker, ", ".join(answerers) or "nobody")
            for question, asker, answerers in self._questions()
        ]
        yield Table("Questions", ("About", "Asked by", "Answered by"), questions)
        objections = [
            (self._name(option), ", ".join(objectors), "yes" if consent.rules_out(option) else "no")
            for option, objectors in consent.objections.items()
            if objectors
        ]
        yield Table("Objections", ("Option", "By", "Ruled out"), objections)
        rankings = [(agent, text) for agent, (text, _) in self._rankings.items()]
        yield Table("Stated preferences", ("Agent", "Better first"), rankings)
        scores = [
            (
                agent,
                ", ".join(f"{self._name(option)}: {score:g}" for option, score in stated.items()),
            )
            for agent, stated in dialogue.scores.items()
            if stated
        ]
        yield Table("Scores", ("Agent", "Scores"), scores)

    def _read(self, move: Move) -> None:
        for formula in move.because:
            if move.by in self._dialogue.inquiry.witnesses.get(formula, ()):
                for topic in _topics(formula):
                    self._answerers[topic][move.by] = None
        if move.act == "ask":
            atoms = map(atom_of, move.literals)
            self._askers |= {atom: move.by for atom in atoms if not atom.startswith("do(")}
        elif move.act == "rank":
            tiers = (" = ".join(map(self._name, tier)) for tier in move.order)
            self._rankings[move.by] = " > ".join(tiers), ""
        elif move.act in PREFERENCES:
            better, worse = map(self._name, move.pair)
            text, last = self._rankings.get(move.by, ("", ""))
            if better != last:
                text = f"{text}; {better}" if text else better
            sign = ">" if move.act == "prefer" else "="
            self._rankings[move.by] = f"{text} {sign} {worse}", worse


def _topics(formula: Formula) -> tuple[Hashable, ...]:
    """The keys under which a premise or rule counts as an answer."""
    atom, signature = question_of(formula), signature_of(formula)
    return (signature, ("general", signature)) if variables_in(atom) else (signature, atom)


def _topics_for(question: Literal) -> tuple[Hashable, ...]:
    """The keys of a question's answers. If either has variables, a shared predicate is enough."""
    signature = signature_of(question)
    return (signature,) if variables_in(question) else (question, ("general", signature))
