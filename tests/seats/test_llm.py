"""The `llm` strategy, against a mock endpoint on loopback."""

import io
import json
import re
import sys
import time
import tomllib
from email.utils import formatdate

import jsonschema
import pytest

import moot
from moot import registry
from moot.cli import main
from moot.files.scenario import Seating
from moot.seats.llm import tries
from moot.seats.loose import fields_meant
from moot_agents.core.player import Player
from moot_agents.running.runners import BlockingRunner
from moot_agents.storage.inputs import InputLog
from tests.runtime.support import DINNER, ROOT, moves_of
from tests.seats.support import (
    EXAMPLES,
    HIRING,
    choice,
    example,
    follow_the_advice,
    number_of,
    turn,
)

KEY = "sk-not-for-any-log"


def dinner_with(endpoint, scenario=DINNER, **limits):
    return moot.run(scenario, strategies={"ann": moot.llm(endpoint.url, "mock", **limits)})


def validate(reply, request):
    jsonschema.Draft202012Validator(schema_in(request)).validate(reply)


def schema_in(request):
    return request["response_format"]["json_schema"]["schema"]


@pytest.mark.parametrize("name", ["dinner", "home", "supplier", "purchase", "spanner"])
def test_a_model_plays_every_protocol(name, endpoint):
    def player(request):
        validate(reply := follow_the_advice(request), request)
        return reply

    endpoint.player, scenario = player, example(name)
    seat = next(iter(scenario["agents"]))
    verdict = moot.run(scenario, strategies={seat: f"llm:org/m:8b@{endpoint.url}"})
    assert verdict.ok and verdict.finished
    assert verdict.outcome == moot.run(scenario).outcome
    assert {request["model"] for request in endpoint.requests} == {"org/m:8b"}
    assert set(endpoint.paths) == {"/v1/chat/completions"}


def number_for(act, request):
    return number_of(rf"(?<=: ){act} .*Blanks", request)


def test_prose_notes_turn_a_hidden_profile_with_one_call_for_each_turn(endpoint):
    harm = "Alex drove people out"
    told = [f"Hire Alex & {harm} => Engineers leave the team", harm]
    told.append("Sam has run a Kafka migration")
    plan = {"tell": {"because": told}, "ask": {"about": ["Sam is kind"]}}
    ranking = [["Hire Sam", "Hire Alex"]]

    def player(request):
        if not plan and ranking and number_for("rank", request):
            plan["rank"] = {"order": ranking.pop()}
        moves = [{"choice": number_for(act, request), **plan.pop(act)} for act in list(plan)]
        validate(reply := turn(*moves, say="From the references." if moves else ""), request)
        return reply

    endpoint.player = player
    verdict = moot.run(HIRING, strategies={"recruiter": moot.llm(endpoint.url, "mock")})
    assert moot.run(HIRING).outcome == '"Hire Alex"'
    assert verdict.ok and verdict.outcome == '"Hire Sam"'
    own = [move for move in verdict.moves if move.by == "recruiter"]
    acts = [move.act for move in own]
    assert re.fullmatch("tell ask (skip )+rank( skip)+", " ".join(acts))
    assert len(endpoint.requests) == acts.count("skip")
    assert own[0].say == "From the references." and f'"{harm}"' in own[0].because
    assert "moved a bank's payments" in endpoint.prompt(0)


def test_a_turn_with_an_illegal_move_plays_nothing(endpoint):
    moves = {"act": "propose", "about": "Plateau Camp (D)"}, {"act": "reject", "to": 9}
    endpoint.script = [turn(*moves), '{"moves": [{"choice": 1}, {"cho', turn(moves[0])]
    verdict = dinner_with(endpoint, example("dinner", max_moves=2))
    assert "Your move 2 of 2" in endpoint.prompt(1) and "could not be read" in endpoint.prompt(2)
    assert [move.about for move in verdict.moves] == ['"Plateau Camp (D)"', None]
    assert verdict.ok and len(endpoint.requests) == 3


def test_a_model_writes_an_offer_of_its_own(endpoint):
    offer = {"price": "950", "warranty": "5 years", "delivery": "8 weeks"}

    def player(request):
        if len(endpoint.requests) != 2:
            return follow_the_advice(request)
        number, validator = number_for("offer", request), jsonschema.Draft202012Validator
        fits = validator(schema_in(request)).is_valid
        is_held = not fits(choice(number, proposal=offer | {"price": "1"}))
        return is_held and fits(reply := choice(number, proposal=offer)) and reply

    endpoint.player = player
    verdict = moot.run(example("supplier"), strategies={"plant": moot.llm(endpoint.url, "mock")})
    assert verdict.ok and verdict.moves[2].proposal == offer
    assert "No deal is worth 8." in endpoint.prompt(1)


def test_a_model_rejects_with_a_change_on_a_range_as_it_is_advised(endpoint):
    issues = example("van")["issues"]

    def player(request):
        number = number_for("reject", request)
        if number is None or len(endpoint.requests) > 3:
            return follow_the_advice(request)
        reply = choice(number, proposal=None, change=dict.fromkeys(issues) | {"price": 21250.5})
        return jsonschema.Draft202012Validator(schema_in(request)).is_valid(reply) and reply

    endpoint.player = player
    verdict = moot.run(example("van"), strategies={"baker": moot.llm(endpoint.url, "mock")})
    assert verdict.ok and {"price": "21250.5"} in [move.change for move in verdict.moves]
    assert all(word in endpoint.prompt(0) for word in ("is a range", "discount"))


def error(status, message, **more):
    return status, {}, {"error": {"message": message, **more}}


def completion(finish_reason, **message):
    return json.dumps({"choices": [{"finish_reason": finish_reason, "message": message}]}).encode()


WORTH_A_RETRY = {
    "HTTP 307": (307, {"Location": "/elsewhere"}),
    "nonsense": "I would rather have pizza.",
    "calls: nonsense": '{"move":' * 5000,
    "no chat completion": b"<html>",
    "is no chat completion": completion("stop", content=None),
    "cut off at the token limit": completion("length", content='{"moves'),
    "reasoning that left no reply": completion("length", content="", reasoning_content="Hm"),
    "over 1 MB": b" " * 1_000_001,
    "(HTTP 422): Field required": (422, {}, {"detail": [{"msg": "Field required"}]}),
}
LASTING = {
    "the key was refused (HTTP 401): Incorrect key: [key]": error(
        401, f"Incorrect key: {KEY[:6]}***{KEY[-4:]}"
    ),
    "the key was refused (HTTP 401): you sent Bearer [key]": (401, {}),
    "the key was refused (HTTP 400)": (400, {}, [{"error": {"message": "API key not valid."}}]),
    "no credit (HTTP 429): Check your plan": error(
        429, "Check your plan", code="insufficient_quota"
    ),
    "no credit (HTTP 400)": error(400, "Your credit balance is too low"),
    "no credit (HTTP 402): Top up": (200, *error(402, "Top up", code=402)[1:]),
    "context is full (HTTP 400): 9000 tokens": error(
        400, "9000 tokens", code="context_length_exceeded"
    ),
    "context is full (HTTP 400): exceeds": error(400, "exceeds the available context size"),
    "filter refused (HTTP 400): Filtered": error(400, "Filtered", code="content_filter"),
    "the model refused: I cannot help": completion("stop", content=None, refusal="I cannot help"),
    "the model refused: content_filter": completion("content_filter", content=""),
}


@pytest.mark.parametrize("cause", [*WORTH_A_RETRY, *LASTING])
def test_a_forfeit_gives_the_provider_s_cause_and_never_the_key(cause, endpoint):
    calls = 1 if cause in LASTING else 2
    reply = (WORTH_A_RETRY | LASTING)[cause]
    endpoint.script = [*[reply] * (calls - 1), choice(1), *[reply] * calls]
    verdict = dinner_with(endpoint, example("dinner", max_moves=2), key=KEY)
    assert verdict.moves[0].act == "propose"
    assert [(forfeit.agent, forfeit.move) for forfeit in verdict.forfeits] == [("ann", 2)]
    assert (
        f"from the model mock in {calls} call" in verdict.faults[0] and cause in verdict.faults[0]
    )
    assert endpoint.keys == [f"Bearer {KEY}"] * 2 * calls
    shown = f"{verdict.notes}{verdict.to_json()}{verdict.explain()}"
    assert KEY[:6] not in shown and KEY[-4:] not in shown


def test_a_wrong_key_is_tried_and_reported_once_and_nothing_is_left_leading(endpoint):
    endpoint.player = lambda request: (401, {})
    verdict = dinner_with(endpoint)
    assert sum(move.forfeit for move in verdict.moves) > 1
    assert len(endpoint.requests) == verdict.explain().count("401") == 1
    assert verdict.outcome is None and "not confirmed" in verdict.explain()


def test_a_server_that_is_down_is_a_named_forfeit(endpoint):
    endpoint.shutdown()
    endpoint.server_close()
    verdict = dinner_with(endpoint, example("dinner", max_moves=1))
    assert "no connection" in verdict.faults[0]


class Clock:
    """The strategy's own, which jumps instead of sleeping."""

    def __init__(self):
        self.pauses = []

    def sleep(self, seconds):
        self.pauses.append(seconds)

    def monotonic(self):
        return time.monotonic() + sum(self.pauses)


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr("moot.seats.llm.strategy.time", clock := Clock())
    return clock


@pytest.mark.parametrize("form", ["seconds", "milliseconds", "date"])
def test_a_retry_waits_as_long_as_the_server_asks(form, endpoint, clock):
    headers = {
        "seconds": {"Retry-After": "20"},
        "milliseconds": {"retry-after-ms": "20000", "Retry-After": "5"},
        "date": {"Retry-After": formatdate(time.time() + 20, usegmt=True)},
    }
    endpoint.script = [(429, headers[form])]
    assert dinner_with(endpoint, example("dinner", max_moves=1)).ok
    assert 15 < clock.pauses[1] <= 20


def test_a_busy_server_is_tried_ever_more_slowly_until_the_turn_s_deadline(endpoint, clock):
    endpoint.player = lambda request: (503, {}) if sum(clock.pauses) < 25 else choice(0)
    assert dinner_with(endpoint, example("dinner", max_moves=1)).ok
    assert clock.pauses[:6] == sorted(clock.pauses[:6]) and clock.pauses[1] <= tries.FIRST_PAUSE
    assert len(endpoint.requests) <= 8
    for headers in ({}, {"Retry-After": "3600"}):
        clock.pauses.clear()
        endpoint.player = lambda request, headers=headers: (429, headers)
        verdict = dinner_with(endpoint, example("dinner", max_moves=1))
        assert "rate limit (HTTP 429)" in verdict.faults[0] and 30 < sum(clock.pauses) < 54


def test_two_timeouts_are_a_named_forfeit(endpoint):
    endpoint.player = lambda request: None
    verdict = dinner_with(endpoint, example("dinner", max_moves=1), seconds=0.05)
    assert "in 2 calls: timeout after 0.05 s" in verdict.faults[0] and verdict.forfeits


def test_a_timeout_leaves_time_for_a_retry_before_the_turn_deadline(endpoint):
    endpoint.script = [None, choice(0)]
    verdict = dinner_with(endpoint, example("dinner", max_moves=1, turn_seconds=2))
    assert verdict.ok and any("timeout after" in note.text for note in verdict.notes)


def test_a_refusal_is_explained_and_the_third_forfeits(endpoint):
    endpoint.script = [{"act": "reject", "to": 9}, choice(99), {"act": "propse"}]
    verdict = dinner_with(endpoint, example("dinner", max_moves=1))
    assert "no move 9 to reply to" in endpoint.prompt(1)
    assert "The choices run from 0" in endpoint.prompt(2)
    assert "in 3 calls: an illegal move" in verdict.faults[0]


@pytest.mark.parametrize(
    ("message", "retried", "later"),
    [
        ("'response_format' of type 'json_schema' is not supported", {"max"}, {"max"}),
        ("Unrecognized request argument: max_completion_tokens", {"res"}, {"res"}),
        ("Something went wrong", set(), {"max", "res"}),
    ],
)
def test_only_a_key_that_an_error_names_is_dropped_for_good(message, retried, later, endpoint):
    fenced = f'<think>{{"choice": 0}}</think>Sure!\n```json\n{json.dumps(choice(1))}\n```'
    endpoint.script = [error(400, message), fenced]
    verdict = dinner_with(endpoint, example("dinner", max_moves=2))
    assert verdict.ok and verdict.moves[0].act == "propose"
    keys = [{key[:3] for key in request} - {"mod", "mes"} for request in endpoint.requests]
    assert keys[1:3] == [retried, later]


def test_the_budget_is_never_exceeded(endpoint):
    verdict = dinner_with(endpoint, calls=3)
    assert len(endpoint.requests) == 3
    assert "spent its budget of 3 calls" in verdict.faults[0]


def test_a_model_that_never_stops_passes_the_turn_on(endpoint):
    endpoint.player = lambda request: turn(
        {"act": "ask", "about": f"q{len(endpoint.requests)}"}, keep_turn=True
    )
    verdict = dinner_with(endpoint, example("dinner", max_moves=9, quorum=0))
    assert verdict.ok and [move.act for move in verdict.moves] == ["ask"] * 8 + ["skip"]


def test_a_slow_model_passes_the_turn_on_before_its_deadline(endpoint):
    slow = moot.llm(endpoint.url, "mock").given(_slowest_call=30)
    verdict = moot.run(example("dinner", max_moves=2), strategies={"ann": slow})
    assert verdict.ok and [move.act for move in verdict.moves] == ["propose", "skip"]
    assert len(endpoint.requests) == 1


def first_move(endpoint, log, **limits):
    model = moot.llm(endpoint.url, "mock", key=KEY, **limits)
    player = Player(Seating.of(moot.load(DINNER), {"ann": model}, 0).seat("ann"), log)
    player.may_speak = True
    runner = BlockingRunner(player)
    runner.run()
    return runner, player


def test_replies_are_in_the_input_log_and_count_after_a_restart(endpoint, tmp_path):
    path = tmp_path / "ann.inputs"
    endpoint.script = ["Hm.", choice(1, f"My key is {KEY}")]
    said = first_move(endpoint, InputLog(path))[1].said
    assert "Hm." in path.read_text() and KEY not in path.read_text()
    lines = path.read_text().splitlines()
    path.write_text("\n".join(line for line in lines if "(choice)" not in line))
    runner, player = first_move(endpoint, InputLog(path), calls=2)
    assert player.said == said and said[0].say == "My key is [key]"
    player.accept(list(said))
    runner.run()
    assert player.is_forfeiting and len(endpoint.requests) == 2
    assert "spent its budget" in player.take_notes()[-1].text


def test_a_move_that_the_referee_refuses_is_not_made_again(endpoint):
    endpoint.script = [choice(1), choice(0)]
    runner, player = first_move(endpoint, InputLog())
    player.refuse()
    runner.run()
    assert [move.act for move in player.said] == ["skip"]
    assert "The referee refused your propose" in endpoint.prompt(1)


def test_a_model_plays_in_a_process_of_its_own(endpoint, monkeypatch, capfd):
    for name, value in {"URL": endpoint.url, "MODEL": "mock", "KEY": KEY}.items():
        monkeypatch.setenv(f"MOOT_LLM_{name}", value)
    assert main(["run", str(EXAMPLES / "home.yaml"), "--strategy", "ann=llm", "--json"]) == 0
    printed = capfd.readouterr()
    assert json.loads(printed.out)["outcome"] == moot.run(EXAMPLES / "home.yaml").outcome
    assert set(endpoint.keys) == {f"Bearer {KEY}"} and KEY not in printed.out + printed.err


def test_a_scenario_alone_reaches_no_host(endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    scenario = example("dinner")
    for strategy, error in [("llm", "no default endpoint"), (f"llm:m@{endpoint.url}", "unknown")]:
        scenario["agents"]["ann"]["strategy"] = strategy
        with pytest.raises(moot.UsageError, match=error):
            moot.run(scenario)
    assert endpoint.requests == [] and "llm" not in registry.strategies("deliberation")


def test_the_key_goes_only_to_its_own_endpoint(endpoint, monkeypatch):
    monkeypatch.setenv("MOOT_LLM_URL", f"{endpoint.url}/another")
    monkeypatch.setenv("MOOT_LLM_KEY", KEY)
    dinner_with(endpoint, example("dinner", max_moves=1))
    assert endpoint.keys == [None]


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"url": "127.0.0.1:1"}, "should be like"),
        ({"url": "http://127.0.0.1:port"}, "should be like"),
        ({"url": f"http://me:{KEY}@127.0.0.1/v1"}, "no login or query"),
        ({"url": f"http://127.0.0.1/v1?key={KEY}"}, "no login or query"),
        ({"url": "http://models.invalid/v1", "key": KEY}, "only over https"),
        ({"key": f"{KEY}\n"}, "has a space"),
        ({"calls": 0}, "above 0"),
    ],
)
def test_a_bad_endpoint_is_refused_without_quoting_the_key(arguments, error, endpoint):
    with pytest.raises(moot.UsageError, match=error) as raised:
        moot.llm(**{"url": endpoint.url, "model": "mock"} | arguments)
    assert KEY not in str(raised.value)


def test_model_libraries_are_extras_that_say_how_to_install_them(endpoint, monkeypatch, capsys):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert not [d for d in project["dependencies"] if d.startswith(("mcp", "httpx", "openai"))]
    monkeypatch.setitem(sys.modules, "httpx2", None)
    monkeypatch.setitem(sys.modules, "mcp", None)
    assert main(["run", str(DINNER), "--strategy", f"llm:mock@{endpoint.url}"]) == 2
    assert main(["mcp", str(DINNER), "--as", "ann"]) == 2
    errors = capsys.readouterr().err
    assert "pip install '.[llm]'" in errors and "pip install '.[mcp]'" in errors


def test_play_sets_the_other_seats_strategies(monkeypatch, tmp_path):
    monkeypatch.setattr("sys.stdin", io.StringIO("0\n" * 20))
    out = tmp_path / "t.json"
    options = "--strategy", "vote-only", "--strategy", "cleo=advocate", "--out", str(out)
    assert main(["play", str(DINNER), "--as", "ann", *options]) == 0
    cast = {"ann": moot.Strategy, "ben": "vote-only", "cleo": "advocate"}
    assert moves_of(moot.judge(out)) == moves_of(moot.run(DINNER, strategies=cast))
    assert moves_of(moot.judge(out)) != moves_of(moot.run(DINNER, strategies={"ann": cast["ann"]}))


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("It rains", '"It rains"'),
        ("~It rains & picnic => We get wet", '~"It rains" & picnic => "We get wet"'),
        ('"R & D is cut" & It rains => wet', '"R & D is cut" & "It rains" => wet'),
        ("rain; It pours", ["rain", '"It pours"']),
        ('["a; b", "p(x, 1)"]', ["a", "b", "p(x, 1)"]),
        ("p(x", "p(x"),
    ],
)
def test_sentences_may_come_without_quotes(written, read):
    fields = {"act": "tell", "because": written, "to": None, "say": "[a b]"}
    meant = fields_meant(fields, registry.protocol("deliberation"))
    assert meant == {"act": "tell", "because": read, "say": "[a b]"}
