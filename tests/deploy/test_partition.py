"""Five hosts: Prosody, a referee and three agents."""

import asyncio
import json
import sys
from contextlib import AsyncExitStack
from pathlib import Path
from subprocess import PIPE

import pytest

import moot
from moot.cli import main
from tests import servers
from tests.deploy.network import SERVER, network_of
from tests.runtime.support import DINNER, log_in, moves_of

pytestmark = pytest.mark.needs("root", "prosody", "ip", "nft")

ROLES = {
    "referee": ("referee", "terms.yaml"),
    "ann": ("agent", "ann.yaml"),
    "ben": ("agent", "ben.yaml", "--strategy", f"{Path(__file__).parent}/hesitant.py:Hesitant"),
    "cleo": ("agent", "cleo.yaml"),
}


async def says(process, words):
    said = ""
    while words not in said:
        line = await process.stderr.readline()
        assert line, said
        said += line.decode()


async def end(process):
    if process.returncode is None:
        process.kill()
    await process.wait()


async def test_a_dialogue_crosses_a_partition_that_heals(tmp_path):
    assert main(["split", str(DINNER), "--into", str(tmp_path)]) == 0
    async with AsyncExitStack() as cleanup, asyncio.timeout(180):
        network = cleanup.enter_context(network_of(ROLES))
        inside = network.addresses[SERVER], network.namespaces[SERVER]
        server = cleanup.enter_context(servers.prosody(ROLES, inside=inside))
        parties = {}
        for user, arguments in ROLES.items():
            login, environment = log_in(server, user)
            words = *network.on(user), sys.executable, "-m", "moot", *arguments, *login, "--json"
            parties[user] = await asyncio.create_subprocess_exec(
                *words, cwd=tmp_path, env=environment, stdin=PIPE, stdout=PIPE, stderr=PIPE
            )
            cleanup.push_async_callback(end, parties[user])

        await says(parties["ben"], "hesitating")
        with network.cut_off("referee", "ben"):
            parties["ben"].stdin.close()  # so that his turn is sent, and lost
            await says(parties["ben"], "lost its link")
            await says(parties["referee"], "lost its link")
        results = await asyncio.gather(*(party.communicate() for party in parties.values()))
        log = server.log.read_text()

    assert [party.returncode for party in parties.values()] == [0] * 4, results
    (transcript,) = {output for output, _ in results}
    verdict = moot.judge(json.loads(transcript))
    assert verdict.record and verdict.finished and verdict.ok
    assert moves_of(verdict) == moves_of(moot.run(DINNER))
    assert log.count("Authenticated as referee@") > 1 and log.count("Authenticated as ben@") > 1


def test_no_namespace_outlives_a_failure():
    with pytest.raises(ZeroDivisionError), network_of(["ann"]) as network:
        files = [Path("/run/netns", name) for name in network.namespaces.values()]
        assert all(map(Path.exists, files))
        raise ZeroDivisionError
    assert not any(map(Path.exists, files))
