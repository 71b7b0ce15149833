"""The open wire: its schemas, its page, and a participant that shares no code with Moot."""

import ast
import asyncio
import json
import re
import subprocess
import sys
from contextlib import AsyncExitStack, asynccontextmanager, closing
from functools import cache
from xml.etree.ElementTree import fromstring

import pytest
from jsonschema import Draft202012Validator, ValidationError

import moot
from moot import registry
from moot.files.private import signer_at
from moot_agents.core.referee_state import RefereeState
from moot_agents.storage.journal import Journal
from moot_agents.xmpp import channel
from moot_agents.xmpp.participant import Participant
from moot_agents.xmpp.stanzas import read_stanza
from moot_protocols import limits
from moot_protocols.acl import Envelope
from moot_protocols.record import DialogueLog, Signer
from tests import servers
from tests.deploy import schemas
from tests.runtime.support import PATIENCE, ROOT, Referee, admission_for, dinner, engagement, log_in

EXAMPLE = ROOT / "examples" / "aioxmpp_participant.py"
PAGE = ROOT / "docs" / "wire.md"
SCENARIOS = {
    "bargaining": "supplier.yaml",
    "deliberation": "dinner.yaml",
    "exchange": "home.yaml",
    "planning": "planning/dry-land.yaml",
    "purchase": "purchase.yaml",
}


@cache
def schema(name):
    return Draft202012Validator(json.loads((schemas.FOLDER / f"wire-{name}.json").read_text()))


def validate(body):
    """Check a message, and the JSON texts inside it; the result is its kind."""
    schema("envelope").validate(envelope := json.loads(body))
    content = envelope["content"]
    if "charter" in content:
        schema("charter").validate(json.loads(content["charter"]))
    for batch in [content["batch"]] if "batch" in content else content.get("batches", ()):
        for move in batch["moves"]:
            if "text" in move:
                schema(f"{envelope['protocol']}-move").validate(json.loads(move["text"]))
    return content["kind"]


@pytest.fixture
def traffic(monkeypatch):
    """Every stanza that reaches an agent or a referee in this process."""
    stanzas = []

    def read_and_keep(xml):
        stanzas.append(read_stanza(xml))
        return stanzas[-1]

    monkeypatch.setattr(channel, "read_stanza", read_and_keep)
    return stanzas


@asynccontextmanager
async def sitting(server, scenario, names, folder):
    """A referee, and Moot's own agents in these seats. It yields the referee's behaviour."""
    admission = admission_for(scenario, folder.name)
    async with AsyncExitStack() as stack, asyncio.timeout(PATIENCE), asyncio.TaskGroup() as seats:
        journal = stack.enter_context(closing(Journal(folder / "referee.journal")))
        referee = Referee(server.account("referee"), journal, Signer())
        await stack.enter_async_context(referee)
        behaviour = referee.convene(scenario.terms, admission)
        for name in names:
            account = server.account(admission.jids[name].partition("@")[0])
            agent = await stack.enter_async_context(Participant(account, Signer()))
            seats.create_task(agent.play(engagement(scenario, admission, name)))
        yield behaviour


def test_the_schemas_are_current():
    kept = {path: json.loads(path.read_text()) for path in schemas.FOLDER.glob("wire-*.json")}
    assert kept == schemas.generated(), "run `python -m tests.deploy.schemas`"
    for each in kept.values():
        Draft202012Validator.check_schema(each)


@pytest.mark.parametrize("content", [{}, {"position": 0}, {"kind": "sync"}, {"kind": "hello"}])
def test_the_schema_refuses_a_malformed_message(content):
    with pytest.raises(ValidationError):
        validate(json.dumps({"version": 1, "protocol": "deliberation", "content": content}))


@pytest.mark.needs("prosody")
@pytest.mark.parametrize("protocol", SCENARIOS)
async def test_real_traffic_validates(protocol, traffic, tmp_path):
    scenario = moot.load(ROOT / "examples" / SCENARIOS[protocol])
    assert scenario.terms.protocol == protocol
    users = [jid.partition("@")[0] for jid in admission_for(scenario, "any").jids.values()]
    with servers.prosody(["referee", *users]) as server:
        async with sitting(server, scenario, scenario.briefs, tmp_path) as referee:
            schema("record").validate((await referee.result()).log.record().written())
    assert {validate(stanza.body) for stanza in traffic} >= {"offer", "accept", "turn", "log"}


def test_the_page_shows_a_whole_dialogue_that_verifies():
    page = PAGE.read_text()
    (stanza,) = re.findall(r"^```xml\n(.*?)^```", page, re.M | re.S)
    first = read_stanza(fromstring(f"<stream xmlns='jabber:client'>{stanza}</stream>")[0])
    assert (first.performative, first.thread) == ("subscribe", "lunch")
    bodies = [first.body]
    for content in re.findall(r"^```json\n(.*?)^```", page, re.M | re.S):
        bodies.append(json.dumps(json.loads(first.body) | {"content": json.loads(content)}))
    assert set(map(validate, bodies)) == set(schemas.KINDS)

    contents = [Envelope.read(body).content for body in bodies]
    offer, first, turn, last = (c for c in contents if c.kind in ("offer", "turn", "log"))
    log = DialogueLog(offer.charter, first.acceptances, [turn.batch, *last.batches], last.closing)
    verdict = moot.judge(moot.Verdict.of(RefereeState(log, registry.protocol)).to_dict())
    assert verdict.ok and verdict.finished and verdict.record


def test_the_page_has_every_limit_and_every_rule_of_the_wire():
    page = PAGE.read_text()
    for limit in (limits.MAX_BODY_BYTES, limits.MAX_MOVE_BYTES, limits.MAX_BATCH_BYTES):
        assert f"{limit:,} bytes" in page
    sources = [*(ROOT / "agents/moot_agents").rglob("*.py")]
    sources.append(ROOT / "protocols/moot_protocols/acl.py")
    refusal = re.compile(r'(?:RefusalError\(|Refused\(rule=)"(\w+)"')
    rules = {rule for path in sources for rule in refusal.findall(path.read_text())}
    section = page.partition("| `rule` |")[2].partition("\n## ")[0]
    assert rules == set(re.findall(r"^\| `(\w+)` \|", section, re.M))


def test_the_example_imports_nothing_from_moot():
    nodes = list(ast.walk(ast.parse(EXAMPLE.read_text())))
    modules = [alias.name for n in nodes if isinstance(n, ast.Import) for alias in n.names]
    modules += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    packages = {module.partition(".")[0] for module in modules}
    assert packages - sys.stdlib_module_names == {"aiosasl", "aioxmpp", "cryptography"}


async def play_the_example(server, scenario, option, folder):
    signer = signer_at(folder / "cleo.key")
    login, environment = log_in(server, "cleo")
    words = "--jid cleo@localhost --referee referee@localhost --key cleo.key --goal enjoy_food"
    arguments = *words.split(), "--conversation", folder.name, "--option", option, *login
    async with sitting(server, scenario, ["ann", "ben"], folder) as referee:
        words = [sys.executable, EXAMPLE, *arguments]
        options = {"cwd": folder, "env": environment, "timeout": PATIENCE, "text": True}
        output = await asyncio.to_thread(subprocess.check_output, words, **options)
        verdict = moot.judge(moot.Verdict.of(await referee.result()).to_dict())
    assert verdict.ok and verdict.finished
    assert verdict.record.signers().agents["cleo"] == signer.key
    *moves, outcome = output.splitlines()
    assert (len(moves), outcome) == (len(verdict.moves), f"outcome: {json.dumps(verdict.outcome)}")
    return [move.act for move in verdict.moves if move.by == "cleo"]


@pytest.mark.needs("prosody", "aioxmpp")
async def test_the_example_plays_a_whole_dialogue(prosody, traffic, tmp_path):
    acts = await play_the_example(prosody, dinner(), "sushi", tmp_path)
    assert [act for act in acts if act != "skip"] == ["propose", "argue"]
    kinds = {validate(stanza.body) for stanza in traffic if stanza.sender == "cleo@localhost"}
    assert kinds >= {"join", "accept", "turn"}


@pytest.mark.needs("prosody", "aioxmpp")
async def test_the_example_recovers_from_a_refusal(prosody, tmp_path):
    assert set(await play_the_example(prosody, dinner(), "not an atom", tmp_path)) == {"skip"}


@pytest.mark.needs("prosody", "aioxmpp")
def test_the_example_checks_the_chain_and_name_of_a_certificate(prosody):
    from OpenSSL import crypto

    pem = (prosody.certificates / "localhost.crt").read_bytes()
    certificate = crypto.load_certificate(crypto.FILETYPE_PEM, pem)
    verifier = registry.attribute(f"{EXAMPLE}:Verifier")

    def trusts(domain, chain_is_good):
        return verifier(domain, None).verify_callback(None, certificate, 0, 0, chain_is_good)

    assert trusts("localhost", 1)
    assert not trusts("localhost", 0) and not trusts("other.test", 1)
