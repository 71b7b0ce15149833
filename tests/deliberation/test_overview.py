"""The verdict at a glance: short, plain, and true of the record."""

import re
from collections import Counter
from random import Random

import pytest

import moot
from moot.cli import main
from moot.studies.deliberation.scattering import scattered
from moot_protocols import Table, Tree
from moot_protocols.deliberation import PROTOCOL, Move
from moot_protocols.deliberation.view import View
from moot_protocols.logic import Theory
from moot_protocols.logic.framework import Framework
from tests.deliberation.playing import EXAMPLES, played
from tests.page.dialogues import tangled
from tests.page.test_changes import check
from tests.requirements.support import VENDORS, buyer, scenario, table

TESTS = EXAMPLES.parent / "tests"
WITH_RULES = TESTS / "stored" / "format-2" / "vendors" / "vendors.scenario.yaml"
JARGON = re.compile(
    "|".join([*View.TERMS_OF_ART.keys() - {"vouch"}, "premise", "utility", "forfeit", "grounded"])
)


def rows_of(view):
    tables = (block for block in view.overview() if isinstance(block, Table) and not block.title)
    return {option: tuple(rest) for table in tables for option, *rest in table.rows}


def rows(source):
    return rows_of(moot.run(source).view())


def printed(capsys, *arguments):
    assert main(["run", "--in-process", *map(str, arguments)]) == 0
    return capsys.readouterr().out


@pytest.mark.parametrize("file", [VENDORS, WITH_RULES], ids=["requirements", "rules"])
def test_the_vendors_are_short(file, capsys):
    verdict, whole = printed(capsys, file, "--quiet"), printed(capsys, file)
    assert verdict == moot.run(file).explain() + "\n" and whole.endswith(verdict)
    assert len(verdict.split()) <= 150 and len(whole.split()) <= 500
    assert not JARGON.search(verdict)
    assert "[in]" not in whole and "[in]" in printed(capsys, file, "--detail")


@pytest.mark.parametrize(("file", "figure"), [(VENDORS, "150000"), (WITH_RULES, "budget is 125")])
def test_a_party_s_figures_are_in_its_own_view_only(file, figure, capsys):
    for options in (["--private"], ["--as", "finance"]):
        assert figure in printed(capsys, file, *options)
    for options in ([], ["--detail"], ["--as", "product", "--private", "--detail"]):
        assert figure not in printed(capsys, file, *options)


@pytest.mark.parametrize(
    ("file", "option", "why", "says"),
    [
        (WITH_RULES, "acme", "delivery date of acme is 2027-05-15, after 2027-03-31", "finance"),
        (WITH_RULES, "umbrella", "finance objects, without saying why", "finance"),
        (EXAMPLES / "dinner.yaml", "pizzeria", "the toppings are dull, and nobody answered", "ben"),
        (EXAMPLES / "dinner.yaml", "bistro", "the seafood is great; it is the only", "cleo"),
        (EXAMPLES / "venue.yaml", "castle", "nobody answered; chair withdrew it", "secretary"),
        (EXAMPLES / "release.yaml", "shipping today", 'it leads to "the bug is', "developer"),
        ("cases/averts-a-harm.yaml", "birch", 'it averts "flood"', ""),
        ("cases/equal-lines/scenario.yaml", "acme", "price 400, 120 and 120", "finance and buyer"),
        ("cases/empty-price/scenario.yaml", "acme", "buyer objects: no price is given", "finance"),
        ("decisions/harm-to-one.yaml", "hotfix", 'objects; it leads to "data leak"', "security"),
        ("decisions/secret-objection.yaml", "acme", "objects, without saying why", "security"),
    ],
)
def test_the_deciding_reason(file, option, why, says):
    row = rows(TESTS / "deliberation" / file)[option]
    assert why in row[1] and row[2] == says


def test_a_value_that_falls_short_is_named():
    script = "ann ask do(x) do(y); ann tell: ?v & fit(?v) => g; ann skip"
    assert rows_of(played(script).view)["x"][1] == "nobody showed fit(x)"
    dialogue = played("ann ask do(x)")
    dialogue.play(
        Move(by="ann", act="tell", because=["?v & fit(?v, ?q) & ?q > 5 => g", "fit(x, 3)"])
    )
    assert rows_of(dialogue.view)["x"][1:] == ("fit(x, 3), which does not qualify", "ann")


PRICES = table("price", acme=4101, birch=3202, cedar=2303)
SECRETIVE = {"tables": [PRICES], "secret": "price"}


def test_a_secret_rule_on_a_secret_column_is_not_taken_for_a_fault_of_the_options():
    beliefs = ["?v => g", "budget(9000)", "?v & price(?v, ?p) & budget(?b) & ?p > ?b => ~g"]
    ann = {"options": ["acme", "birch"], "goals": {"g": 1}, "beliefs": beliefs, "secret": "budget"}
    agents = {"ann": ann, "finance": SECRETIVE}
    verdict = moot.run({"protocol": "deliberation", "goal": "g", "agents": agents})
    assert verdict.outcome is None and "acceptable" not in verdict.explain()
    cause = "ann asked for the price, which finance keeps secret"
    assert [cause in why for _, why, _ in rows_of(verdict.view()).values()] == [True, True]


def test_a_holder_s_limit_on_tests_is_not_called_a_secret():
    wishes = {f"under {limit}": f"price < {limit}" for limit in range(9001, 9005)}
    verdict = moot.run(scenario(buyer=buyer(requires=wishes), finance=SECRETIVE))
    text = " ".join(verdict.explain().split())
    assert "finance answers no more of buyer's tests of the price" in text and "secret" not in text


def among_people(*moves):
    terms = {"protocol": "deliberation", "question": "Where?", "options": ["pub", "zoo", "park"]}
    dialogue = PROTOCOL.open(PROTOCOL.terms(**terms, agents=["ann", "ben", "cy"]))
    for by, act, fields in moves:
        while dialogue.turn != by:
            dialogue.play(dialogue.decline())
        dialogue.play(Move(by=by, act=act, **fields))
    return dialogue


def test_people_see_who_leads_what_blocks_and_their_own_sentences():
    dialogue = among_people(
        ("ann", "support", {"about": "zoo", "text": "The pandas are back"}),
        ("ann", "question", {"about": "zoo", "text": "Is it open?"}),
        ("ann", "question", {"text": "Who drives?"}),
        ("ann", "rank", {"order": ["zoo", "park"]}),
        ("ben", "oppose", {"about": "zoo", "text": "Too far"}),
        ("ben", "reply", {"to": 2, "text": "yes"}),
        ("ben", "object", {"about": "pub", "say": "I do not drink"}),
        ("cy", "rank", {"order": ["zoo", "park"], "stand_in": True}),
    )
    answer, stand_in, _, silent, *said = dialogue.view.plain().overview()
    assert (answer, silent) == ("So far zoo leads.", "ben has not voted yet.")
    assert stand_in == "A stand-in made 1 move for cy."
    assert rows_of(dialogue.view) == {
        "zoo": ("leading", "ann and cy's stand-in rank it first of those left", ""),
        "park": ("behind", "ann and cy's stand-in prefer zoo", ""),
        "pub": ("ruled out", 'ben objects: "I do not drink"', "ben"),
    }
    assert {table.title: table.rows for table in said} == {
        "On zoo": [
            ("ann, for", "The pandas are back"),
            ("ann asks", "Is it open?"),
            ("ben answers ann", "yes"),
            ("ben, against", "Too far"),
        ],
        "Also said": [("ann asks (no answer)", "Who drives?")],
    }


def test_reasons_in_plain_words_are_drawn_as_trees():
    dialogue = among_people(
        ("ann", "oppose", {"about": "zoo", "text": "Too far"}),
        ("ben", "reply", {"to": 1, "text": "There is a bus"}),
        ("ben", "support", {"about": "pub", "text": "Cheap"}),
        ("cy", "object", {"about": "pub"}),
    )
    check(dialogue)
    trees = (panel for panel in dialogue.view.panels() if isinstance(panel, Tree))
    assert {
        (tree.title, tree.status): [(b.move, tree.status_of(b)) for b, _ in tree.walk()]
        for tree in trees
    } == {("zoo", "not ruled out"): [(1, None), (3, None)], ("pub", "ruled out"): [(4, None)]}
    assert "Says" not in moot.Verdict(among_people()).explain()


def test_what_a_stand_in_told_is_not_put_in_the_person_s_mouth():
    dialogue = played("ann propose x; ann skip")
    dialogue.play(Move(by=dialogue.turn, act="reject", to=1, stand_in=True))
    by = f"{dialogue.moves[-1].by}'s stand-in"
    assert rows_of(dialogue.view)["x"][1:] == (f"{by} rejects it, without saying why", by)
    dialogue, told = played("ann ask do(x)"), ["?v & fit(?v, ?q) & ?q > 5 => g", "fit(x, 3)"]
    dialogue.play(Move(by="ann", act="tell", because=told, stand_in=True))
    assert rows_of(dialogue.view)["x"][2] == "ann's stand-in"


def test_a_question_that_nobody_answered_is_tied_to_the_outcome():
    *_, asked, bearing = moot.run(EXAMPLES / "hiring.yaml").overview()
    assert "Sam has run a Kafka" in asked and "Alex is free now" not in asked
    assert "Alex drove people out" in bearing and "Engineers leave the team" in bearing


def test_a_split_vote_names_both_sides():
    orders = {"ann": ["zoo", "pub"], "ben": ["pub", "zoo"], "cy": ["zoo", "pub"]}
    dialogue = among_people(*((by, "rank", {"order": order}) for by, order in orders.items()))
    assert rows_of(dialogue.view)["pub"][1] == "ann and cy prefer zoo; ben does not"


def test_a_tie_is_said_plainly():
    assert set(rows_of(among_people().view).values()) == {("open", "nobody has voted yet", "")}
    dialogue = among_people(("ann", "rank", {"order": [["park", "pub"]]}))
    assert next(iter(dialogue.view.overview())) == "So far a tie between park and pub."
    while dialogue.turn:
        dialogue.play(dialogue.decline())
    why = "ties with pub, but comes first by name"
    assert rows_of(dialogue.view)["park"] == ("chosen", why, "")


def agents_in(text, dialogue):
    return dialogue.terms.agents if text == "everyone" else re.split(", | and ", text)


def check_against_the_moves(dialogue, seen):
    """Reads each row back, and looks in the bare moves for what it says."""
    moves, found = dialogue.moves, rows_of(dialogue.view)
    assert found.keys() == dialogue.inquiry.options.keys()
    chosen = [option for option, row in found.items() if row[0] == "chosen"]
    assert chosen == ([] if dialogue.turn or not dialogue.outcome() else [dialogue.outcome()])
    ranks = {move.by: move.order for move in moves if move.act == "rank"}
    pairwise = {move.by for move in moves if move.act.startswith("prefer")}
    who = r"(?:^|[;:] |, and )((?:\w+, )*(?:\w+ and )?\w+)"

    def place(agent, option):
        return next((n for n, tier in enumerate(ranks[agent]) if option in tier), len(found))

    def says(kind, pattern, text):
        matches = re.findall(pattern, text)
        seen[kind] += len(matches)
        return matches

    for option, (result, why, witnesses) in found.items():
        assert why and not JARGON.search(why)
        is_out = result in ("ruled out", "blocked")
        assert not (is_out and option in dialogue.winners())
        if says("no vote", "nobody (?:has )?voted", why):
            assert not ranks and not pairwise
        if says("unproposed", "nobody (?:has )?proposed", why):
            assert not any(move.act == "propose" and move.about == option for move in moves)
        for names in says("objection", who + " objects?\\b", why):
            for agent in agents_in(names, dialogue):
                acts = [m.act for m in moves if m.by == agent and option in m.unwanted]
                stances = [act for act in acts if act in ("object", "withdraw", "poll")]
                assert stances[-1] != "withdraw"
        for names in says("first", who + " ranks? it first", why.replace("nobody ranks", "")):
            left = [o for o, row in found.items() if o in dialogue.eligible("justifiable")]
            for agent in set(agents_in(names, dialogue)) - pairwise:
                assert place(agent, option) == min(place(agent, o) for o in left)
        for names, rival in says("prefer", "^" + who + r" prefers? (\w+)(?:;|$)", why):
            for agent in set(agents_in(names, dialogue)) - pairwise:
                assert place(agent, rival) < place(agent, option)
        if says("unanswered", "nobody (?:has )?answered", why):
            attacks = [id for id, node in dialogue.nodes.items() if node.option == option]
            replied = {move.to for move in moves if move.act.startswith(("argue", "why"))}
            assert any(not dialogue.nodes[id].supports_option for id in set(attacks) - replied)
        spoken = [formula for move in moves for formula in move.because]
        for text in says("effect", r"(?<!showed that it )(?:leads|also) to (~?\w+)", why):
            assert Theory([*spoken, *dialogue.terms.agreed]).has_argument(text, option)
        for fact in says("fact", r"^(~?\w+)(?:, so|, and no|; |$)", why):
            tellers = {move.by for move in moves if fact in move.because}
            assert tellers and tellers >= set(agents_in(witnesses, dialogue))


def test_each_row_is_true_of_the_record_at_any_move():
    seen = Counter()
    runs = [moot.run(scattered(Random(seed), selfish=1 + seed % 4)) for seed in range(14)]
    for whole in (*(verdict.dialogue for verdict in runs), *map(tangled, range(14))):
        dialogue = PROTOCOL.open(whole.terms)
        for id, move in enumerate(whole.moves, 1):
            dialogue.play(move)
            if id % 9 == 0 or id == len(whole.moves):
                check_against_the_moves(dialogue, seen)
    assert len(seen) == 8 and min(seen.values()) > 1, seen


def test_many_consequences_cost_one_search(monkeypatch):
    materials, steps = Framework.materials, Counter()

    def counting(self, *arguments):
        real = materials(self, *arguments)
        return real._replace(usable=lambda f: steps.update([size]) or real.usable(f))

    monkeypatch.setattr(Framework, "materials", counting)
    for size in (20, 200):
        rules = [f"?v & fit(?v, ?q) => e{n}(?q)" for n in range(size)]
        dialogue = played(f"ann propose x; ann ask {' '.join(f'e{n}(?q)' for n in range(size))}")
        dialogue.play(Move(by="ann", act="tell", because=[*rules, "fit(x, 1)"]))
        moot.Verdict(dialogue).explain(detail=True)
    assert steps[200] < 12 * steps[20]
