"""The `llm` strategy, against a mock endpoint on loopback."""

import io
import json
import re
import sys
import time
import tomllib

import jsonschema
import pytest

import moot
from moot import registry
from moot.cli import main
from moot.files.scenario import Seating
from moot.seats.loose import tidied
from moot_agents.core.player import Player
from moot_agents.inputs import InputLog
from moot_agents.runners import BlockingRunner
from tests.runtime.support import DINNER, ROOT, moves_of
from tests.seats.support import EXAMPLES, HIRING, choice, example, follow_the_advice, number_of

KEY = "sk-not-for-any-log"
CUT_OFF = {"choices": [{"finish_reason": "length", "message": {"content": '{"move'}}]}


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


def test_prose_notes_turn_a_hidden_profile_and_ranking_waits(endpoint):
    harm = "Alex drove people out"
    told = [
        f"Hire Alex & {harm} => Engineers leave the team",
        harm,
        "Sam has run a Kafka migration",
    ]
    plan = [("tell", {"because": told}), ("ask", {"about": ["Sam is kind"]})]
    could_rank = []

    def player(request):
        could_rank.append(bool(number_of(r"rank \.\.\.", request)))
        if plan:
            act, blanks = plan.pop(0)
            return choice(number_of(rf"{act} \.\.\.", request), "From the references.", **blanks)
        if could_rank[-1] and could_rank.count(True) == 1:
            reply = choice(number_of(r"rank \.\.\.", request), order=["Hire Sam", "Hire Alex"])
            validate(reply, request)
            return reply
        return choice(0)

    endpoint.player = player
    verdict = moot.run(HIRING, strategies={"recruiter": moot.llm(endpoint.url, "mock")})
    assert moot.run(HIRING).outcome == '"Hire Alex"'
    assert verdict.ok and verdict.outcome == '"Hire Sam"'
    own = [move for move in verdict.moves if move.by == "recruiter"]
    assert re.fullmatch("tell ask (skip )+rank( skip)+", " ".join(move.act for move in own))
    assert own[0].say == "From the references." and f'"{harm}"' in own[0].because
    assert "moved a bank's payments" in endpoint.prompt(0)


def test_it_cannot_rank_before_it_has_asked_and_told(endpoint):
    scenario = example("dinner")
    endpoint.script = [{"act": "prefer", "about": ["pizzeria", "bistro"]}]
    moot.run(scenario, strategies={"cleo": moot.llm(endpoint.url, "mock")})
    assert number_of("(rank|prefers)", endpoint.requests[0]) is None
    assert "too early to prefer" in endpoint.prompt(1)


def test_a_model_writes_an_offer_of_its_own(endpoint):
    offer = {"price": "950", "warranty": "5 years", "delivery": "8 weeks"}

    def player(request):
        if len(endpoint.requests) != 2:
            return follow_the_advice(request)
        number, validator = number_of(r"offer \.\.\.", request), jsonschema.Draft202012Validator
        fits = validator(schema_in(request)).is_valid
        is_held = not fits(choice(number, proposal=offer | {"price": "1"}))
        return is_held and fits(reply := choice(number, proposal=offer)) and reply

    endpoint.player = player
    verdict = moot.run(example("supplier"), strategies={"plant": moot.llm(endpoint.url, "mock")})
    assert verdict.ok and verdict.moves[2].proposal == offer
    assert "no deal, 8." in endpoint.prompt(1)


def test_a_model_rejects_with_a_change_on_a_range_as_it_is_advised(endpoint):
    def player(request):
        number = number_of(r"reject \.\.\.", request)
        if number is None or len(endpoint.requests) > 3:
            return follow_the_advice(request)
        reply = choice(number, proposal=None, change='{"price": "21250.5"}')
        return jsonschema.Draft202012Validator(schema_in(request)).is_valid(reply) and reply

    endpoint.player = player
    verdict = moot.run(example("van"), strategies={"baker": moot.llm(endpoint.url, "mock")})
    assert verdict.ok and {"price": "21250.5"} in [move.change for move in verdict.moves]
    assert all(
        word in endpoint.prompt(0) for word in ("is a range", "discount", '{"price": "900"}')
    )


FAILURES = {
    "rate limit": ((429, {"Retry-After": "0"}), "rate limit (HTTP 429)"),
    "server error": ((503, {"Retry-After": "0"}), "HTTP 503"),
    "wrong key": ((401, {}), "the key was refused"),
    "redirect": ((307, {"Location": "/elsewhere"}), "HTTP 307"),
    "prose": ("I would rather have pizza.", "nonsense"),
    "deep": ('{"move":' * 5000, "nonsense"),
    "a page": (b"<html>", "no chat completion"),
    "no content": (b'{"choices": [{"message": {"content": null}}]}', "no chat completion"),
    "cut off": (json.dumps(CUT_OFF).encode(), "token limit"),
    "huge": (b" " * 1_000_001, "over 1 MB"),
}


@pytest.mark.parametrize("failure", FAILURES)
def test_a_failure_costs_a_retry_and_then_a_named_forfeit(failure, endpoint):
    reply, cause = FAILURES[failure]
    endpoint.script = [reply, choice(1), reply, reply]
    endpoint.player = lambda request: choice(0)
    verdict = dinner_with(endpoint, example("dinner", max_moves=2), key=KEY)
    assert verdict.moves[0].act == "propose"
    assert [(forfeit.agent, forfeit.move) for forfeit in verdict.forfeits] == [("ann", 2)]
    assert "from the model mock in 2 calls" in verdict.faults[0] and cause in verdict.faults[0]
    assert endpoint.keys == [f"Bearer {KEY}"] * 4
    assert KEY not in f"{verdict.notes}{verdict.to_json()}{verdict.explain()}"


def test_a_server_that_is_down_is_a_named_forfeit(endpoint):
    endpoint.shutdown()
    endpoint.server_close()
    verdict = dinner_with(endpoint, example("dinner", max_moves=1))
    assert "no connection" in verdict.faults[0]


def test_a_retry_waits_as_long_as_the_server_asks(endpoint):
    times = []

    def player(request):
        times.append(time.monotonic())
        return choice(0) if times[1:] else (429, {"Retry-After": "0.2"})

    endpoint.player = player
    assert dinner_with(endpoint, example("dinner", max_moves=1)).ok
    assert times[1] - times[0] >= 0.2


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


def test_an_endpoint_that_takes_no_schema_is_asked_without(endpoint):
    fenced = f'<think>{{"choice": 0}}</think>Sure!\n```json\n{json.dumps(choice(1))}\n```'
    endpoint.script = [(400, {}), fenced]
    verdict = dinner_with(endpoint)
    assert verdict.ok and verdict.moves[0].act == "propose"
    assert [set(request) for request in endpoint.requests[1:3]] == [{"model", "messages"}] * 2


def test_the_budget_is_never_exceeded(endpoint):
    verdict = dinner_with(endpoint, calls=3)
    assert len(endpoint.requests) == 3
    assert "spent its budget of 3 calls" in verdict.faults[0]


def test_a_model_that_never_stops_passes_the_turn_on(endpoint):
    endpoint.player = lambda request: {"act": "ask", "about": f"q{len(endpoint.requests)}"}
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
    fields = {"because": written, "to": None, "say": "[a b]"}
    assert tidied(fields, ["because"]) == {"because": read, "say": "[a b]"}
