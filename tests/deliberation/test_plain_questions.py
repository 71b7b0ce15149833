"""A decision from a plain question: the file, the sentences, the vote and the end."""

from itertools import permutations
from random import Random

import pytest

import moot
from moot.files.scenario import load
from moot.seats.advised import Advised
from moot.seats.menu import Menu
from moot.seats.turn import SeatTurn
from moot_agents.deliberation import Brief, Inquirer
from moot_protocols.deliberation import PROTOCOL, Move, Terms
from moot_protocols.values import unquoted
from tests.deliberation.literal_judge import schulze
from tests.deliberation.playing import move_of, played

AGENTS = ["ann", "ben", "cleo"]


def scenario_in(tmp_path, text):
    (file := tmp_path / "plain.yaml").write_bytes(text.encode())
    return load(file)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "question",
    ["Where shall we eat?", "Lunch: in or out?", "Who is #1?", '"Best" pizza?', "[draft] Ann's?"],
)
def test_a_question_is_any_text(tmp_path, question, ending):
    lines = [f"question: {question}  # a comment", "agents: Ann Lee, Sandy, and Ben", ""]
    terms = scenario_in(tmp_path, ending.join(lines)).terms
    assert (terms.protocol, terms.question) == ("deliberation", question)
    assert terms.agents == ("Ann Lee", "Sandy", "Ben")


OPTIONS = [
    "Plateau Camp (D, upper)", "Mac & cheese", "St. John's", "Room #2", "Plan B: stay home", "No",
    "null", "£1,200 bike", "A -> B", "Wait?", "*Stars*", "~50 seats", "1984", "東京",
    '"Best" pizza', "my_file", "Acme (UK)", "Acme(UK)", "US", "us", "3.1", "3.10",
    "1,200,000", "a;b", "[draft] plan", "3:30 pm", "48 hours", "007", "f(a,b)",
]  # fmt: skip


@pytest.mark.parametrize(
    "listed",
    [
        f" [{', '.join(OPTIONS)}]",
        f" {', '.join(OPTIONS)}  # a comment",
        "".join(f"\n  - {option}" for option in OPTIONS),
        "\n# a comment\n" + "".join(f"\r\n- {option} # more" for option in OPTIONS),
    ],
)
def test_options_are_any_text(tmp_path, listed):
    terms = scenario_in(tmp_path, f"question: Which?\noptions:{listed}\nagents: [a, b]").terms
    assert list(map(PROTOCOL.open(terms).view.plain().words.name, terms.options)) == OPTIONS
    assert Terms.model_validate_json(terms.model_dump_json(by_alias=True)) == terms
    assert Move(by="a", act="rank", order=OPTIONS).literals == terms.options


def test_a_person_types_any_option_as_it_is_shown():
    terms = Terms(protocol="deliberation", question="?", agents=AGENTS, options=OPTIONS)
    listed, empty = (
        Menu(SeatTurn(moot.Strategy("ann", each, Brief()), PROTOCOL.open(each)))
        for each in (terms, terms.model_copy(update={"options": ()}))
    )
    assert listed.move(listed.typed(f"rank {', '.join(OPTIONS)}")).literals == terms.options
    for text, option in zip(OPTIONS, terms.options, strict=True):
        assert listed.move(listed.typed(f"support {text}: it is near")).about == option
        assert empty.move(empty.typed(f"propose {text}")).about == option


@pytest.mark.parametrize(
    ("listed", "options"),
    [
        ("[100,200,300]", ["100", "200", "300"]),
        ("[900, 1,200]", ["900", "1,200"]),
        ("$1,200,$950", ["$1,200", "$950"]),
    ],
)
def test_a_comma_between_digits(tmp_path, listed, options):
    terms = scenario_in(tmp_path, f"question: Which?\noptions: {listed}\nagents: a and b").terms
    assert (list(map(unquoted, terms.options)), terms.agents) == (options, ("a", "b"))


def test_a_file_in_utf_16_loses_nothing(tmp_path):
    text = "question: Is it #1?\nagents: [a, b]\noptions: Room #2, Zoë"
    (file := tmp_path / "plain.yaml").write_bytes(text.encode("utf-16"))
    assert load(file).terms.options == ('"Room #2"', "Zoë")


def test_text_that_was_written_for_yaml_keeps_its_meaning(tmp_path):
    text = "question: >\n  Where\n  to?\noptions: [\"a, b\", 'it''s', c]\nagents: [a, b]"
    terms = scenario_in(tmp_path, text).terms
    assert (terms.question, terms.options) == ("Where to?", ('"a, b"', '"it\'s"', "c"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("options: [Thai Palace, Thai  Palace]\nagents: [a, b]", ":2: the option .* listed twice"),
        ("agents: [a, a]", ':2: the agent "a" is listed twice'),
        ("agents: a b", "2 to .* agents, not 1; put commas"),
        ("goal: g\noptions: [x]\nagents: [a, b]", ":3: with a `goal`"),
        ("protcol: bargaining\nagents: [a, b]", 'did you mean "protocol"'),
    ],
)
def test_a_bad_plain_file_names_the_cause(tmp_path, text, cause):
    with pytest.raises(moot.BadFile, match=cause):
        scenario_in(tmp_path, f"question: Which?\n{text}")


def test_agents_with_nothing_to_go_on_decide_nothing():
    with pytest.raises(moot.UsageError, match="moot host"):
        moot.run({"question": "Which?", "agents": AGENTS, "options": ["x", "y"]})


@pytest.mark.parametrize("order", list(permutations(["taste", "money", "health"])))
def test_default_agents_decide_among_shared_options(order):
    briefs = {
        "taste": {
            "worth": "fit",
            "beliefs": ['fit("thai palace", 8)', "fit(pub, 9)", "fit(a, 1)"],
        },
        "money": {"requires": {"cheap": "price < 30"}},
        "health": {
            "goals": {"noise": -1},
            "beliefs": ['price("Thai Palace", 20)', "price(pub, 40)", "price(a, 5)"],
        },
    }
    scenario = {"question": "Which?", "options": ["a", "pub", "Thai Palace"]}
    verdict = moot.run(scenario | {"agents": {name: briefs[name] for name in order}})
    assert verdict.ok and verdict.outcome == '"Thai Palace"'


def test_one_agent_knows_a_harm_of_the_option_that_another_likes():
    agents = {
        "ann": {"goals": {"fun": 2, "sick": -9}, "beliefs": ["pub => fun"]},
        "ben": {"beliefs": ["pub & old_fish => sick", "old_fish"]},
    }
    scenario = {"question": "Which?", "options": ["pub", "zoo"], "agents": agents}
    assert moot.run(scenario).outcome == "zoo"


# The rules, read word for word


def literal_order(agent, moves, options):
    rankings = [(), *(move.order for move in moves if (move.by, move.act) == (agent, "rank"))]
    height = {o: len(rankings[-1]) - i for i, tier in enumerate(rankings[-1]) for o in tier}
    return {(a, b) for a in options for b in options if height.get(a, 0) >= height.get(b, 0)}


def literal_winners(moves, listed):
    options = [*listed, *(move.about for move in moves if move.act == "propose")]
    left = [o for o in options if not any(m.act == "object" and m.about == o for m in moves)]
    rankings = {move.by: move.literals for move in moves if move.act == "rank"}
    if not any(option in ranked for option in left for ranked in rankings.values()):
        said = {(move.act, move.about) for move in moves}
        left = [option for option in left if ("support", option) in said] or left
        return left if len(left) == 1 and ("oppose", left[0]) not in said else []
    return sorted(schulze(left, [literal_order(agent, moves, options) for agent in AGENTS]))


def literal_end(moves, listed):
    acts = [move.act for move in moves]
    news = max(
        (i for i, m in enumerate(moves) if m.say or m.act not in ("rank", "skip")), default=0
    )
    has_voted = {move.by for move in moves if move.act == "rank"}
    has_passed = {move.by for move in moves[news:] if move.act == "skip"}
    is_voted = has_voted == has_passed == set(AGENTS) and len(literal_winners(moves, listed)) == 1
    return acts[-1] == "skip" and (is_voted or acts[-4:] == ["skip"] * 4)


def test_the_vote_and_the_end_follow_the_rules():
    early = late = 0
    for seed in range(150):
        random = Random(seed)
        listed = random.sample("xyz", random.randint(0, 3))
        terms = Terms(protocol="deliberation", question="?", agents=AGENTS, options=listed)
        dialogue = PROTOCOL.open(terms)
        while not dialogue.finished:
            option, text = random.choice("xyz"), random.choice("ABC")
            act, fields = random.choice(
                [
                    *[("skip", {})] * 9,
                    *[("rank", {"order": random.sample("xyz", random.randint(1, 2))})] * 5,
                    *((act, {"about": option, "text": text}) for act in ("support", "oppose")),
                    ("propose", {"about": option}),
                    random.choice([("object", {"about": option}), ("question", {"text": text})]),
                    ("reply", {"to": random.randint(1, 30), "text": text}),
                ]
            )
            say = "D" if random.random() < 0.1 else ""
            if dialogue.is_legal(move := Move(by=dialogue.speaker, act=act, say=say, **fields)):
                dialogue.play(move)
                assert dialogue.winners() == literal_winners(dialogue.moves, listed), seed
                assert dialogue.finished == literal_end(dialogue.moves, listed), seed
        assert dialogue.outcome() == next(iter(dialogue.winners()), None), seed
        is_early = any(move.act != "skip" for move in dialogue.moves[-4:])
        early, late = early + is_early, late + (not is_early)
    assert early > 20 and late > 20


@pytest.mark.parametrize(
    ("script", "settings", "outcome", "told"),
    [
        ("ann oppose x; ann oppose y; ann oppose z", {}, None, "ann spoke against it"),
        ("ann object x y; ben oppose z", {}, None, "since nobody voted."),
        ("ann oppose x; ann oppose y", {}, None, "no vote for it"),
        ("ann object x", {}, None, "since nobody voted."),
        ("ann support x; ben support y", {}, None, "ben spoke for it"),
        ("ann support z; ben oppose y", {}, "z", "it alone has reasons for it"),
        ("ann rank z; ben support x; cleo support x", {}, "z", "ann ranks it first"),
        ("ann rank z; ben object z", {}, None, "nobody voted on the options that are left"),
        ("ann rank z; ben rank z; cleo rank z", {"outcome": "utility"}, None, "nobody scored"),
        ("ann rank z", {"outcome": "authority", "authority": "ben"}, None, "ben, who decides, did"),
    ],
)
def test_only_a_vote_or_an_undisputed_reason_decides(script, settings, outcome, told):
    terms = {"question": "?", "agents": AGENTS, "options": list("xyz"), "settings": settings}
    dialogue = PROTOCOL.open(Terms(protocol="deliberation", **terms))
    for move in map(move_of, script.split(";")):
        while dialogue.turn != move.by:
            dialogue.play(dialogue.decline())
        is_reason = move.act in ("support", "oppose")
        dialogue.play(move.model_copy(update={"text": "So."}) if is_reason else move)
    while dialogue.turn:
        dialogue.play(dialogue.decline())
    assert dialogue.outcome() == outcome
    assert told in str(list(dialogue.view.plain().overview()))
    assert not (settings.get("outcome") == "utility" and dialogue.voted)


def test_a_sentence_is_kept_under_its_option_and_an_answer_under_its_question():
    terms = Terms(protocol="deliberation", question="?", agents=AGENTS, options=["Thai Palace"])
    dialogue = PROTOCOL.open(terms)
    question = "Does it have vegetarian dishes?"
    dialogue.play(Move(by="ann", act="question", about="Thai Palace", text=question))
    assert (
        "listed from" in dialogue.refusal(Move(by="ann", act="propose", about="thai palace")).reason
    )
    dialogue.play(dialogue.decline())
    assert ("reply", {"to": 1}) in [(each.act, each.fields) for each in dialogue.openings()]
    dialogue.play(Move(by="ben", act="reply", to=1, text="yes"))
    remarks = dialogue.discussion.about('"Thai Palace"')
    assert [(r.by, r.text) for r in remarks] == [("ann", question), ("ben", "yes")]
    assert not dialogue.discussion.unanswered()


ASKED = "ann propose x; ann skip; ben propose a; ben why-propose 1"


@pytest.mark.parametrize(
    ("script", "answer", "outcome"),
    [
        (f"{ASKED}; ben skip; ann rank x; ann skip; ben rank x", {}, "x"),
        (f"{ASKED}; ben skip; ann rank x", {"act": "reply", "to": 4, "text": "It is near."}, "a"),
        (f"{ASKED}; ben rank x=a", {}, "a"),
        ("ann propose x; ann skip; ben propose a; ben rank x; ben why-propose 1", {}, "a"),
        *(
            (
                "ann propose x; ann rank x; ann skip; ben propose a; ben rank x; "
                "ben why-propose 1; ben skip",
                answer,
                "x",
            )
            for answer in (
                {"act": "reply", "to": 6, "text": "It is near."},
                {"act": "skip", "say": "It is near."},
            )
        ),
    ],
)
def test_a_challenge_lapses_if_its_maker_puts_the_option_first(script, answer, outcome):
    dialogue = played(script)
    if answer:
        dialogue.play(Move(by="ann", **answer))
    while not dialogue.finished:
        dialogue.play(dialogue.decline())
    assert dialogue.outcome() == outcome


# People beside default agents


def person(script):
    """Plays the script, and is then handed to the default strategy."""
    moves = [move_of(line) for line in script.split(";")]

    class Person(Advised):
        def choose(self, dialogue):
            made = sum(move.by == self.name for move in dialogue.moves)
            if made < len(moves):
                return moves[made]
            move = self.advisers_choice(dialogue) or dialogue.decline()
            return move.model_copy(update={"stand_in": True})

    return Person.advised_by(Inquirer)


@pytest.mark.parametrize("script", ["ann propose zoo", "ann propose zoo; ann rank zoo"])
@pytest.mark.parametrize("terms", [{"goal": "fun"}, {"question": "Where?"}])
def test_a_stand_in_keeps_to_what_its_person_stated(script, terms):
    ann = {"options": ["pub"], "goals": {"beer": 3, "smell": -5}}
    ann["beliefs"] = ["pub => fun", "pub => beer", "zoo => smell"]
    scenario = {"protocol": "deliberation", "agents": {"ann": ann, "ben": {}}, **terms}
    ben = person("ben skip; " * 19 + "ben skip")
    verdict = moot.run(scenario, strategies={"ann": person(script), "ben": ben})
    assert verdict.ok and verdict.outcome == "zoo"
    assert verdict.view().sentence(script.count(";") + 2).startswith("ann's stand-in ")


def test_nobody_vouches_from_hearsay():
    ann = "ann propose x; ann skip; ann argue 3 do(x): cheap, x & cheap => g; ann skip; ann skip"
    ben = "ben why-propose 1; ben skip; ben why 6 cheap; ben skip; ben skip"
    scenario = {"protocol": "deliberation", "goal": "g", "agents": {name: {} for name in AGENTS}}
    verdict = moot.run(scenario, strategies={"ann": person(ann), "ben": person(ben)})
    assert verdict.ok and any(move.act == "why" for move in verdict.moves)
    assert not [m for m in verdict.moves if m.by == "cleo" and m.because == ("cheap",)]
