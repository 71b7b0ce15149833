"""Requirements, tests and answers read word for word, on top of the literal judge of inquiry."""

import re

from tests.deliberation.literal_inquiry import ACTS, InquiryJudge, listed

CHECKS = ("require", "seek", "hold", "test", "answer")
EVERY_OPTION = "*"


def about(move):
    return listed(move.get("about", ()))


def wants(check):
    return "value" if check["act"] == "why" else check.get("wants", "result")


def columns_in(text):
    """None unless the text is a name, or one comparison."""
    is_expression = re.fullmatch(r"\w+( [<=>] \w+)?", text)
    return set(re.findall(r"[a-z]\w*", text)) if is_expression else None


class RequirementsJudge(InquiryJudge):
    acts = (*ACTS, *CHECKS)

    def target(self, move):
        return self.moves[move["to"] - 1] if 1 <= move["to"] <= len(self.moves) else {"act": None}

    def questions_an_answer(self, move):
        return move["act"] == "why" and self.target(move)["act"] == "answer"

    def in_trees(self):
        return [move for move in super().in_trees() if not self.questions_an_answer(move)]

    def checks(self):
        """The moves that are owed an answer."""
        return [*self.of("require", "test"), *filter(self.questions_an_answer, self.moves)]

    def named(self):
        asked = (question.lstrip("~") for move in self.of("ask") for question in about(move))
        return {*self.options(), *(q[3:-1] for q in asked if q.startswith("do("))}

    def seekers(self, name):
        return {move["by"] for move in self.of("seek") if name in about(move)}

    def holders(self, *spellings):
        return {move["by"] for move in self.of("hold") if set(spellings) & set(about(move))}

    def respondents(self, check):
        if check["act"] == "test":
            return set(self.agents).intersection(*map(self.holders, columns_in(check["text"])))
        return {(check if check["act"] == "require" else self.target(check))["by"]}

    def word_of(self, agent, check, more=()):
        """What an agent now says of each option, and its bound on the rest."""
        word, rest = {}, None
        for move in (*self.of("answer"), *more):
            if (move["by"], move["to"]) == (agent, check["id"]):
                if "result" in move:
                    word |= dict.fromkeys(about(move) or [EVERY_OPTION], move["result"])
                word, rest = word | move.get("values", {}), move.get("rest", rest)
        return word, rest

    def answer_for(self, option, agent, check):
        word, _ = self.word_of(agent, check)
        return word.get(option, word.get(EVERY_OPTION))

    # Legality

    def faults_of_reply(self, move):
        if not self.questions_an_answer(move):
            outside = self.target(move)["act"] == "why" and self.target(move) in self.checks()
            return {"reply": True} if outside else super().faults_of_reply(move)
        answer = self.target(move)
        asked = [why["about"] for why in self.replies(answer)]
        return {
            "reply": answer["by"] == move["by"]
            or answer.get("result") not in ("yes", "no")
            or move["about"] not in set(about(answer)) - set(asked)
        }

    def faults_of_inquiry(self, move):
        broken, by = super().faults_of_inquiry(move), move["by"]
        if move["act"] == "require":
            own = [other["text"] for other in self.of("require") if other["by"] == by]
            faults = {"requirement": not self.has_veto(by) or move["text"] in own}
        elif move["act"] == "seek":
            can_stop = self.has_veto(by) or self.settings["quorum"] in (
                "everyone",
                len(self.agents),
            )
            is_new = all(name.isalpha() and by not in self.seekers(name) for name in about(move))
            faults = {"repetition": not is_new or not (can_stop or move.get("optional"))}
        elif move["act"] == "hold":
            names = [name.removesuffix("(?option)") for name in about(move)]
            faults = {"source": not all(self.may_hold(by, name) for name in names)}
        elif move["act"] == "test":
            is_held = columns_in(move["text"]) and self.respondents(move) - {by}
            earlier = [(test["text"], wants(test)) for test in self.of("test")]
            faults = {"test": not is_held or (move["text"], wants(move)) in earlier}
        elif move["act"] == "answer" and (check := self.target(move)) in self.checks():
            faults = {
                "answer": by not in self.respondents(check) or not self.fits_check(move, check),
                "repetition": self.word_of(by, check, [move]) == self.word_of(by, check),
            }
        else:
            faults = {"answer": move["act"] == "answer"}
        return broken | {rule for rule in faults if faults[rule]}

    def may_hold(self, agent, name):
        is_said = agent in self.holders(name, f"{name}(?option)")
        return self.seekers(name) - {agent} and not is_said and self.is_source(agent, name)

    def fits_check(self, move, check):
        result, values = move.get("result"), move.get("values", {})
        options = about(move) or [EVERY_OPTION]
        if result:
            has_form = wants(check) == "result" or result == "unknown"
            has_form &= not values and "rest" not in move
        else:
            has_form = wants(check) != "result" and not about(move)
        if wants(check) in ("top", "order"):
            has_form &= not any(isinstance(value, str) for value in values.values())
        tests = [self.moves[id - 1] for id in move.get("given", ())]
        return (
            has_form
            and (result == "unknown" or not {"cause", "column"} & set(move))
            and (check["act"] == "why" or self.named().issuperset([*about(move), *values]))
            and (check["act"] == "require" or not {"given", "claims"} & set(move))
            and all(move["by"] in self.seekers(claim) for claim in move.get("claims", ()))
            and all(
                test["act"] == "test" and any(self.answer_for(o, a, test) for a in self.agents)
                for test in tests
                for o in options
            )
        )

    # Outcome

    def can_win(self, option):
        needed = [n for move in self.of("seek") if not move.get("optional") for n in about(move)]
        return (
            super().can_win(option)
            and all(self.answer_for(option, r["by"], r) == "yes" for r in self.of("require"))
            and all(self.holders(name, f"{name}(?option)") for name in needed)
        )
