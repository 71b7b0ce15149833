"""`moot split`, `moot referee` and `moot agent`, each as its own process."""

import asyncio
import json
import os
import resource
import socket
import sqlite3
from contextlib import AsyncExitStack, closing

import pytest

import moot
from moot.cli import main
from moot.files.parties import read_agent_file
from moot.running.broker import certificates
from moot_agents.storage.journal import Journal, JournalError
from moot_agents.xmpp.agent import Agent
from tests.runtime.support import DINNER, command, finish, log_in, moves_of, start

pytestmark = pytest.mark.usefixtures("warm")

AGENTS = ("ann", "ben", "cleo")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def party():
    """Starts a command that logs in, and ends whatever is left after the test."""
    started = []

    def begin(server, user, *arguments, **options):
        login, environment = log_in(server, user)
        role = "referee" if user == "referee" else "agent"
        started.append(start(role, *login, *arguments, env=environment, **options))
        return started[-1]

    yield begin
    for process in started:
        process.kill()
        process.communicate()


def test_split_gives_each_party_only_its_own(folder):
    assert main(["split", str(DINNER), "--domain", "example.org", "--jid", "ben=b@other.org"]) == 0
    scenario = moot.load(DINNER)
    for name in AGENTS:
        agent_file = read_agent_file(f"{name}.yaml")
        assert (agent_file.name, agent_file.brief) == (name, scenario.briefs[name])
        assert (folder / f"{name}.yaml").stat().st_mode & 0o077 == 0
    assert agent_file.admission.jids["ben"] == "b@other.org"
    belief = "pizzeria & tasty_pizza => enjoy_food"
    assert [file.name for file in folder.iterdir() if belief in file.read_text()] == ["ann.yaml"]
    assert main(["split", str(DINNER)]) == 2


def test_parties_start_in_any_order_and_share_one_pinned_record(server, folder, party, capsys):
    keys = {}
    for user in ("referee", *AGENTS):
        main(["key", f"{user}.key"])
        keys[user] = capsys.readouterr().out.strip()
    (folder / "keys.json").write_text(json.dumps({"referee": keys.pop("referee"), "agents": keys}))
    main(["split", str(DINNER), "--keys", "keys.json"])
    early = [party(server, name, f"{name}.yaml", "--json") for name in AGENTS[:2]]
    referee = party(server, "referee", "terms.yaml", "--json")
    assert "is ready" in referee.stderr.readline()
    late = party(server, "cleo", "cleo.yaml", "--json", "--referee", "referee@localhost")
    results = [finish(process) for process in (*early, late, referee)]
    assert [result.returncode for result in results] == [0] * 4
    assert len({result.stdout for result in results}) == 1
    verdict = moot.judge(json.loads(results[0].stdout), keys="terms.yaml")
    assert verdict.signers_verified
    assert moves_of(verdict) == moves_of(moot.run(DINNER))


def test_a_referee_serves_a_folder_and_resumes_after_a_kill(broker, folder, party):
    (folder / "docket").mkdir()
    arguments = "docket", "--jid", "referee@localhost", "--out", "out"
    referee = party(broker, "referee", *arguments)
    for id in ("one", "two"):
        main(["split", str(DINNER), "--into", id, "--conversation", id])
    (folder / "docket/bad.yaml").write_text("protocol: nonsense")
    while "unknown protocol" not in (line := referee.stderr.readline()):
        assert line
    for id in ("one", "two"):
        (folder / id / "terms.yaml").rename(folder / "docket" / f"{id}.yaml")
    agents = [party(broker, n, f"one/{n}.yaml", f"two/{n}.yaml", "--json") for n in AGENTS[:2]]
    agents.append(party(broker, "cleo", "one/cleo.yaml", "--json"))
    assert referee.stdout.readline().startswith("one: Outcome: bistro")
    referee.kill()
    (folder / "docket/two.yaml").unlink()
    referee = party(broker, "referee", *arguments)
    agents.append(party(broker, "cleo", "two/cleo.yaml", "--json"))
    assert referee.stdout.readline().startswith("two: Outcome: bistro")
    assert [len(finish(agent).stdout.splitlines()) for agent in agents] == [2, 2, 1, 1]
    assert [moot.judge(f"out/{id}.json").ok for id in ("one", "two")] == [True, True]


def test_a_signed_verdict_outlasts_an_unwritable_out_and_a_lost_journal(broker, folder, party):
    def begin(name, out=None):
        file = "terms.yaml" if name == "referee" else f"{name}.yaml"
        return party(broker, name, file, "--out", out or f"{name}.json")

    def transcripts():
        return {(folder / f"{name}.json").read_text() for name in ("referee", *AGENTS)}

    main(["split", str(DINNER), "--conversation", "once"])
    started = begin("referee"), begin("ann", "/dev/full"), begin("ben"), begin("cleo")
    referee, ann, *_ = map(finish, started)
    assert (referee.returncode, ann.returncode) == (0, 1) and "run this again" in ann.stderr
    assert finish(begin("ann")).returncode == 0
    assert len(signed := transcripts()) == 1 and not list(folder.glob("once.*"))

    journal = folder / "referee.journal"
    lines = journal.read_bytes().splitlines(keepends=True)
    journal.write_bytes(b"".join(lines[:8]))  # as it was after three turns
    restored = finish(begin("referee"))
    journal.unlink()
    lost, ben = map(finish, (begin("referee"), begin("ben")))
    for referee in (restored, lost):
        assert referee.returncode == 2 and 'of "once", which the journal lacks' in referee.stderr
    assert ben.returncode == 0 and "not played again" in ben.stderr
    assert "Outcome: bistro" in ben.stdout

    own = folder / "ann.yaml"
    own.write_text(own.read_text().replace("goal: enjoy_food", "goal: fed"))
    other = finish(begin("ann"))
    assert other.returncode == 2 and "on other terms" in other.stderr
    assert transcripts() == signed


@pytest.mark.cold
async def test_a_full_disk_stops_the_referee_before_it_announces(broker, folder, party):
    main(["split", str(DINNER), "--conversation", "full"])

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000))

    referee = party(broker, "referee", "terms.yaml", preexec_fn=small_disk)
    seats = [moot.ParticipantBehaviour(f"{name}.yaml") for name in AGENTS]
    async with AsyncExitStack() as stack:
        for name, seat in zip(AGENTS, seats, strict=True):
            agent = await stack.enter_async_context(Agent.for_account(broker.account(name)))
            agent.add_behaviour(seat)
        result = await asyncio.to_thread(finish, referee)
    announced = [seat.state.log.batches for seat in seats]
    with closing(Journal("referee.journal")) as journal:
        stored = journal.log("full")
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith(
        "the journal referee.journal cannot be written"
    )
    assert stored.closing is None
    assert max(announced, key=len) == stored.batches != []


def one_line_and_exit_1(result, words):
    assert (result.returncode, result.stdout) == (1, "")
    assert len(result.stderr.splitlines()) == 1, result.stderr
    assert words in result.stderr


def test_a_wrong_password(server, folder):
    main(["split", str(DINNER)])
    options, _ = log_in(server, "ann")
    result = command("agent", "ann.yaml", *options, env=os.environ | {"MOOT_PASSWORD": "wrong"})
    one_line_and_exit_1(result, "refused the password of ann@localhost")


@pytest.mark.parametrize("authority", ["the system's", "another"])
def test_an_untrusted_certificate(server, folder, authority):
    main(["split", str(DINNER)])
    certificates.issue(folder, "localhost")
    options, environment = log_in(server, "referee")
    options = [*options[:2], *(["--ca-file", "ca.pem"] if authority == "another" else [])]
    one_line_and_exit_1(command("referee", "terms.yaml", *options, env=environment), "not trusted")


def test_an_unreachable_server(folder):
    main(["split", str(DINNER)])
    with socket.socket() as unserved:
        unserved.bind(("127.0.0.1", 0))
        options = "--server", "{}:{}".format(*unserved.getsockname()), "--connect-seconds", "0.5"
        result = command("agent", "ann.yaml", *options, env=os.environ | {"MOOT_PASSWORD": "x"})
    one_line_and_exit_1(result, "cannot reach 127.0.0.1")


def test_a_journal_of_another_format_or_program_is_left_alone(folder):
    (folder / "later.journal").write_text("moot journal 3\n")
    with closing(sqlite3.connect("other.db")) as database:
        database.execute("CREATE TABLE theirs (x)")
    (folder / "notes.txt").write_text("not a database, but somebody's notes\n" * 10)
    for name, cause in (
        ("later.journal", "format 3"),
        ("other.db", "not a"),
        ("notes.txt", "not a"),
    ):
        before = (folder / name).read_bytes()
        with pytest.raises(JournalError, match=cause):
            Journal(name)
        assert (folder / name).read_bytes() == before
