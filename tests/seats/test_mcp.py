"""`moot mcp`, driven by the SDK's client."""

import asyncio
import json
import os
import re
import sys
from argparse import ArgumentParser
from contextlib import asynccontextmanager
from threading import Event

import httpx2
import pytest
from mcp import Client, StdioServerParameters, stdio_client

import moot
from benchmarks import model_turns
from moot.cli import main
from moot.commands import mcp as command
from moot.commands import seat
from moot.seats.mcp.server import server_for
from moot.seats.mcp.session import Session
from moot_agents.deliberation import Inquirer
from tests.runtime.support import DINNER, embedded, log_in, moves_of
from tests.seats.support import EXAMPLES, example


@asynccontextmanager
async def launched(errors, *arguments, env=os.environ):
    words = ["-m", "moot", "mcp", *map(str, arguments)]
    server = StdioServerParameters(command=sys.executable, args=words, env=dict(env))
    with errors.open("w") as log:
        async with Client(stdio_client(server, errlog=log)) as client:
            yield client


@asynccontextmanager
async def in_process(file, *arguments):
    """The same server, without the second that a process takes to start."""
    command.arguments(parser := ArgumentParser())
    args = parser.parse_args([str(file), *arguments])
    session = Session(seat.taken(args), shows_secrets=args.show_secrets)
    async with Client(server_for(session)) as client:
        yield client
    await asyncio.gather(session.close(), return_exceptions=True)


async def call(client, tool, is_error=False, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error == is_error, result.content[0].text
    return result.content[0].text


async def follow_the_advice(client):
    """Make the first suggested move, or else the first listed, until the end."""
    text = await call(client, "wait_for_turn")
    while "FINISHED" not in text:
        if "NOT YOUR TURN" in text:
            text = await call(client, "wait_for_turn")
            continue
        lines = re.findall(r'^(.*?) (\{"act".*)$', await call(client, "list_moves"), re.M)
        fields = next((fields for words, fields in lines if "first]" in words), lines[0][1])
        text = await call(client, "make_move", **json.loads(fields))
    return text


@pytest.fixture
def hiring(tmp_path):
    """The example, in which the recruiter also has a secret."""
    scenario = example("hiring")
    recruiter = scenario["agents"]["recruiter"]
    recruiter["notes"].append("Sam told you in confidence of being on garden leave.")
    recruiter["secret"] = '"garden leave"'
    (file := tmp_path / "hiring.json").write_text(json.dumps(scenario))
    return file


async def test_a_client_solves_a_hidden_profile_told_in_prose(hiring, tmp_path):
    noisy = tmp_path / "noisy.py"
    noisy.write_text(
        "from moot_agents.deliberation import Inquirer\nprint('loading')\n"
        "class Noisy(Inquirer):\n    def setup(self):\n"
        "        print('noise')\n        super().setup()"
    )
    options = "--as", "recruiter", "--strategy", f"{noisy}:Noisy", "--out", tmp_path / "t.json"
    async with launched(errors := tmp_path / "errors", hiring, *options) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert set(tools) == {"get_state", "list_moves", "make_move", "take_turn", "wait_for_turn"}
        assert "because" in tools["make_move"].input_schema["properties"]
        state = await call(client, "get_state")
        assert "moved a bank's payments" in state and "garden" not in state
        assert 'Open question: "Sam has run a Kafka migration"' in state and "YOUR TURN" in state
        harm = "Four people left Alex's team"
        refusal = await call(client, "make_move", True, act="tell", because=[harm])
        assert "bears on no open question" in refusal and "with such a rule" in state
        await call(client, "make_move", True, act="skip", say="Sam is on Garden Leave")
        rule = f"Hire Alex & {harm} => Engineers leave the team"
        told = [harm, rule, "Sam has run a Kafka migration"]
        await call(client, "make_move", act="tell", because=told, say="So the referees say.")
        while 'manager proposes "Hire Sam"' not in await call(client, "make_move", act="skip"):
            pass  # a call after the end fails
        await call(client, "make_move", act="rank", order=["Hire Sam", "Hire Alex"])
        for _ in range(10):
            if "FINISHED" in (text := await call(client, "make_move", act="skip")):
                break
        assert 'Outcome: "Hire Sam"' in text
        assert "No move was made" in await call(client, "make_move", True, act="skip")
    verdict = moot.judge(tmp_path / "t.json")
    assert verdict.outcome == '"Hire Sam"' and verdict.moves[4].say == "So the referees say."
    assert all(word in errors.read_text() for word in ("loading", "noise", "Outcome: Hire Sam"))


async def test_one_command_seats_four_clients_that_pool_their_notes(tmp_path):
    (file := tmp_path / "offsite.json").write_text(json.dumps(model_turns.scenario()))
    words = "-m", "moot", "mcp", file, "--out", tmp_path / "t.json"
    server = await asyncio.create_subprocess_exec(sys.executable, *words, stdout=-1)
    cost = model_turns.Cost()

    async def seated(name):
        async with Client(urls[name]) as client:
            return await model_turns.play(client, name, cost)

    try:
        async with asyncio.timeout(60), httpx2.AsyncClient(trust_env=False) as web:
            urls = {}
            for name in model_turns.PRIVATE:
                servers = json.loads(await server.stdout.readline())["mcpServers"]
                urls[name] = servers[f"moot-{name}"]["url"]
            guess = re.sub(r"[^/]+/mcp$", "ann/mcp", urls["ann"])
            assert (await web.post(guess, json={})).status_code == 404
            page = {"Origin": "https://page.invalid"}
            assert (await web.post(urls["ann"], json={}, headers=page)).status_code == 403
            results = await asyncio.gather(*map(seated, urls))
            assert await server.wait() == 0
    finally:
        if server.returncode is None:
            server.kill()
    ann_s_first, *ann_s_later = results[0]
    others = [text for facts in list(model_turns.PRIVATE.values())[1:] for *_, text in facts]
    assert not any(word in ann_s_first for word in (*others, "formula", "argue(", "tell("))
    assert all("".join(ann_s_later).count(text) == 1 for text in others)
    verdict = moot.judge(tmp_path / "t.json")
    assert verdict.outcome == '"Plateau Camp"'
    assert all(text in str(list(verdict.overview())) for text in others)
    assert cost.calls <= 12


async def test_a_client_plays_before_a_remote_referee(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    supplier = EXAMPLES / "supplier.yaml"
    main(["split", str(supplier)])
    with embedded(("referee", "plant", "supplier"), tmp_path / "broker") as broker:
        options, environment = log_in(broker, "plant")
        own, other = (moot.Agent.for_account(broker.account(u)) for u in ("referee", "supplier"))
        server = launched(tmp_path / "errors", "plant.yaml", *options, env=environment)
        async with server as client, own, other:
            assert "NOT YOUR TURN" in await call(client, "wait_for_turn", seconds=0)
            verdict, _, text = await asyncio.gather(
                moot.convene(own, "terms.yaml"),
                moot.join(other, "supplier.yaml"),
                follow_the_advice(client),
            )
    assert verdict.ok and verdict.record and "Outcome: " in text
    assert moves_of(verdict) == moves_of(moot.run(supplier))


@pytest.mark.parametrize("name", ["dinner", "home", "purchase", "spanner"])
async def test_a_client_plays_every_protocol(name):
    file = EXAMPLES / f"{name}.yaml"
    expected = moot.run(file)
    async with in_process(file, "--as", expected.dialogue.terms.agents[0]) as client:
        outcome = expected.view(formal=True).headline()
        assert f"Outcome: {outcome} (" in await follow_the_advice(client)


class Slow(Inquirer):
    released = Event()

    def choose(self, dialogue):
        self.released.wait()
        return super().choose(dialogue)


async def test_waiting_is_bounded_and_bad_calls_cost_nothing():
    async with in_process(DINNER, "--as", "ben", "--strategy", f"ann={__name__}:Slow") as client:
        assert "waiting for ann" in await call(client, "wait_for_turn", seconds=0.05)
        assert "No move was made" in await call(client, "make_move", True, act="skip")
        assert "NOT YOUR TURN" in await call(client, "list_moves")
        Slow.released.set()
        assert "YOUR TURN, ben" in await call(client, "wait_for_turn")
        for tool, arguments, error in [
            ("wait_for_turn", {"seconds": "long"}, "should be a number"),
            ("list_moves", {"act": "propse"}, 'did you mean "propose"'),
            ("make_move", {}, '"act" is missing'),
            ("make_move", {"act": "reject", "to": "one"}, "a whole number"),
            ("make_move", {"act": "skip", "reason": "x"}, 'unknown key "reason"'),
            ("move", {}, "unknown tool"),
            ("take_turn", {}, "should be a list"),
            ("take_turn", {"moves": [], "say": "Hi"}, 'unknown key "say"'),
            ("take_turn", {"moves": [{"act": "skip"}, {"act": "skip"}]}, "move 2 of 2"),
        ]:
            assert error in await call(client, tool, True, **arguments)
        assert "ben ends the turn" in await call(client, "make_move", act="skip", by="ann", say="!")


async def test_a_client_that_misses_its_deadline_is_told(tmp_path):
    (file := tmp_path / "s.json").write_text(json.dumps(example("supplier", turn_seconds=0.5)))
    command.arguments(parser := ArgumentParser())
    ended = asyncio.Event()
    own = seat.taken(parser.parse_args([str(file), "--as", "plant"]))
    session = Session(own, lambda verdict: ended.set())
    assert "forfeited in about" in await session.get_state(5)
    await asyncio.wait_for(ended.wait(), 30)
    assert "missed the turn deadline" in await session.wait_for_turn(5)
    assert not (await session.close()).ok


async def test_secrets_are_shown_only_on_request_and_never_said(hiring):
    async with in_process(hiring, "--as", "recruiter", "--show-secrets") as client:
        assert "in confidence of being on garden leave" in await call(client, "get_state")
        refusal = await call(client, "make_move", True, act="ask", about="Sam is on garden leave")
        assert 'the secret "garden leave"' in refusal


def test_a_wrong_seat_or_strategy_is_refused_before_serving(capsys):
    assert main(["mcp", str(DINNER), "--as", "anne"]) == 2
    assert main(["mcp", str(DINNER), "--as", "ann", "--strategy", "advocat"]) == 2
    printed = capsys.readouterr()
    assert printed.out == "" and printed.err.count("did you mean") == 2
