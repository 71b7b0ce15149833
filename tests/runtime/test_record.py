"""`moot judge` on a signed transcript that someone has tampered with."""

import json
import random

import pytest

import moot
from moot.cli import main
from moot_protocols.acl import Envelope, Log
from moot_protocols.moves import RefusalError
from moot_protocols.record import Signer
from tests.runtime.support import DINNER, ROOT

pytestmark = pytest.mark.usefixtures("warm")


@pytest.fixture(scope="module")
def signed():
    return moot.run(DINNER, xmpp=True).to_json()


@pytest.fixture
def transcript(signed):
    return json.loads(signed)


@pytest.fixture
def judge(tmp_path, capsys):
    def run(transcript, keys=None):
        (file := tmp_path / "t.json").write_text(json.dumps(transcript))
        (tmp_path / "keys.json").write_text(json.dumps(keys))
        status = main(
            ["judge", str(file), *(["--keys", str(tmp_path / "keys.json")] if keys else [])]
        )
        return status, "".join(capsys.readouterr())

    return run


def keys_of(transcript):
    return {key: transcript["signers"][key] for key in ("referee", "agents")}


def test_a_whole_record_shows_its_signers_as_unverified(transcript, judge):
    status, shown = judge(transcript)
    assert status == 0
    assert "unverified" in shown
    assert all(key in shown for key in transcript["signers"]["agents"].values())


def test_keys_verify_the_signers(transcript, judge):
    keys = keys_of(transcript)
    status, shown = judge(transcript, keys)
    assert (status, "signers are verified" in shown) == (0, True)
    assert judge(transcript, keys | {"referee": Signer().key})[0] == 1
    assert judge(transcript, keys | {"agents": keys["agents"] | {"ben": Signer().key}})[0] == 1
    assert judge(transcript, keys | {"agents": {}})[0] == 1
    assert judge(moot.run(DINNER).to_dict(), keys)[0] == 1


def test_a_transcript_stripped_of_its_record_does_not_pass_for_signed(transcript, judge):
    del transcript["record"]
    assert judge(transcript)[0] == 1


def renumbered(transcript, moves):
    transcript["moves"] = [move | {"id": id} for id, move in enumerate(moves, 1)]


def alter_a_move(t):
    t["moves"][0]["about"] = "diner"


def alter_a_move_and_its_text(t):
    alter_a_move(t)
    sealed = t["record"]["batches"][0]["moves"][0]
    sealed["text"] = sealed["text"].replace("pizzeria", "diner")


def drop_a_move(t):
    renumbered(t, t["moves"][:2] + t["moves"][3:])


def drop_the_last_turn(t):
    t["moves"].pop()
    t["record"]["batches"].pop()


def swap_two_moves(t):
    moves = t["moves"]
    renumbered(t, [*moves[:2], moves[3], moves[2], *moves[4:]])


def swap_two_batches(t):
    batches = t["record"]["batches"]
    batches[1], batches[2] = batches[2], batches[1]


def add_a_move(t):
    renumbered(t, [*t["moves"], {"by": "ben", "act": "skip"}])


def hide_a_move(t):
    sealed = moot.judge(t).record.batches[0].moves[0]
    t["record"]["batches"][0]["moves"][0] = sealed.hidden().written()
    t["moves"][0] = {"id": 1, "by": "ann", "act": "hidden"}


def alter_the_terms(t):
    t["terms"]["settings"]["outcome"] = "vote"


def alter_the_outcome(t):
    t["outcome"] = "pub"


def alter_the_signed_outcome(t):
    t["record"]["closing"]["outcome"] = '"pub"'


def alter_a_status(t):
    t["moves"][0]["status"] = "in"


def blame_an_agent(t):
    t["record"]["batches"][-1]["forfeit"] = "timeout"


def name_another_signer(t):
    t["signers"]["agents"]["ann"] = Signer().key


def claim_a_refusal(t):
    t["refused"] = {"move": 3, "rule": "relevance", "reason": "ben broke the rules."}


def pass_for_one_agents_copy(t):
    t["seen_by"] = "ann"


def damage_the_record(t):
    t["record"]["batches"] = 7


@pytest.mark.parametrize(
    "tamper",
    [
        alter_a_move,
        alter_a_move_and_its_text,
        drop_a_move,
        drop_the_last_turn,
        swap_two_moves,
        swap_two_batches,
        add_a_move,
        hide_a_move,
        alter_the_terms,
        alter_the_outcome,
        alter_the_signed_outcome,
        alter_a_status,
        blame_an_agent,
        name_another_signer,
        claim_a_refusal,
        pass_for_one_agents_copy,
        damage_the_record,
    ],
)
def test_tampering_exits_1(transcript, judge, tamper):
    tamper(transcript)
    status, shown = judge(transcript)
    assert status == 1
    assert "is whole" not in shown


def test_only_the_moves_kept_from_one_agent_can_be_hidden(judge):
    verdict = moot.run(ROOT / "examples" / "purchase.yaml", xmpp=True)
    dialogue = verdict.dialogue

    def hiding(hidden, seen_by):
        transcript = verdict.to_dict() | {"seen_by": seen_by}
        sealed = [move for batch in transcript["record"]["batches"] for move in batch["moves"]]
        for index in hidden:
            sealed[index].clear()
            sealed[index].update(verdict.record.sealed_moves[index].hidden().written())
            transcript["moves"][index] = {"by": dialogue.moves[index].by, "act": "hidden"}
        for key in ("outcome", *dialogue.summary()):
            del transcript[key]
        return judge(transcript, keys_of(transcript))

    def kept_from(agent):
        return [i for i, move in enumerate(dialogue.moves) if not dialogue.is_heard_by(agent, move)]

    agent = max(dialogue.terms.agents, key=lambda agent: len(kept_from(agent)))
    status, shown = hiding(kept_from(agent), agent)
    assert (status, f"{agent}'s copy" in shown, "is whole" in shown) == (0, True, False)
    assert hiding(kept_from(agent), None)[0] == 1
    assert hiding(kept_from(agent)[-1:], agent)[0] == 1


def mutate(text, chance):
    start = chance.randrange(len(text))
    filler = chance.choice(["", "0", '"', "{", "[]", "null", "-1", "1e999", "\\ud800", "é", "\0"])
    return text[:start] + filler + text[start + chance.choice([0, 1, 1, 8]) :]


def test_no_change_to_the_record_goes_unnoticed(transcript):
    chance, text = random.Random(1), json.dumps(transcript["record"])
    tried = 0
    for _ in range(400):
        try:
            record = json.loads(mutate(text, chance))
        except ValueError:
            continue
        if record != transcript["record"]:
            tried += 1
            assert moot.judge(transcript | {"record": record}).refused
    assert tried > 100


def test_the_wire_decoder_only_ever_refuses(transcript):
    record, chance = moot.judge(transcript).record, random.Random(2)
    log = Log(position=0, length=2, acceptances=record.acceptances, batches=record.batches[:1])
    body = Envelope(version=1, protocol="deliberation", content=log).body()
    rules = set()
    for _ in range(5000):
        try:
            Envelope.read(mutate(mutate(body, chance), chance))
        except RefusalError as refusal:
            rules.add(refusal.rule)
    assert rules == {"malformed", "version"}
