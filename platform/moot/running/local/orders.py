"""What each process of a local run is told. An agent gets the terms and its own brief alone."""

import inspect
import os
import secrets
import socket
import sys
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from moot.errors import UsageError
from moot.files.private import pem_of
from moot.files.scenario import Scenario, StrategyChoice
from moot.running.addresses import PASSWORD_VARIABLE, REFEREE, host_and_port, user_names
from moot.running.broker import DOMAIN, certificates
from moot.running.local.processes import Process
from moot_agents.xmpp.account import Account
from moot_protocols.admission import Admission, Keys
from moot_protocols.record import Signer


@dataclass
class Venue:
    """A server, and an account on it for each user name."""

    accounts: dict[str, Account]
    broker: Process | None = None


def embedded_venue(users: Sequence[str], listener: socket.socket, folder: Path) -> Venue:
    certificates.issue(folder, DOMAIN, days=30)
    passwords = {user: secrets.token_urlsafe() for user in users}
    server, ca_file = listener.getsockname(), str(folder / certificates.CA)
    accounts = {u: Account(f"{u}@{DOMAIN}", p, server, ca_file) for u, p in passwords.items()}
    orders = {"role": "broker", "passwords": passwords, "folder": str(folder)}
    return Venue(accounts, Process("broker", orders, (listener,)))


def outside_venue(users: Sequence[str], server: str, ca_file: str | None) -> Venue:
    """Accounts that exist, if a password is set for them; else ones registered for this run."""
    domain, _, address = server.rpartition("@")
    host, port = host_and_port(address)
    domain = domain or (DOMAIN if host in ("127.0.0.1", "::1") else host)
    password, accounts = os.environ.get(PASSWORD_VARIABLE), {}
    for user in users:
        name = user if password else f"{user}-{secrets.token_hex(6)}"
        secret = password or secrets.token_urlsafe()
        accounts[user] = Account(f"{name}@{domain}", secret, (host, port), ca_file, not password, 5)
    return Venue(accounts)


def users_of(scenario: Scenario) -> list[str]:
    return [REFEREE, *user_names(scenario.briefs).values()]


def parties(
    scenario: Scenario,
    cast: Mapping[str, StrategyChoice],
    seed: int,
    venue: Venue,
    journal: Path,
    load: Sequence[str],
    users: Mapping[str, str] | None = None,
    for_study: bool = False,
) -> list[Process]:
    """The referee, and then each agent, whose user name is its own unless `users` gives one.

    In a study they do not report each move as it is made, and no agent uses its memory.
    """
    users = users or user_names(scenario.briefs)
    signers = {user: Signer() for user in (REFEREE, *users.values())}
    keys = {name: signers[user].key for name, user in users.items()}
    admission = Admission(
        conversation=journal.stem,
        referee=venue.accounts[REFEREE].jid,
        jids={name: venue.accounts[user].jid for name, user in users.items()},
        keys=Keys(referee=signers[REFEREE].key, agents=keys),
    )
    public = {
        "terms": scenario.terms.in_full(),
        "admission": admission.written(),
        "path": list(map(str, sys.path)),
        "load": list(load),
        "study": for_study,
    }

    def orders(user: str, **own: object) -> dict[str, Any]:
        login = {
            "account": asdict(venue.accounts[user]),
            "key": pem_of(signers[user].private_key).decode(),
        }
        return public | login | own

    processes = [Process("referee", orders(REFEREE, role="referee", journal=str(journal)))]
    for name, brief in scenario.briefs.items():
        own = {"brief": brief.written(), "strategy": _reference(cast[name]), "seed": seed}
        own["folder"] = str(journal.parent)
        label = f"agent {name}" if name in ("referee", "broker") else name
        processes.append(Process(label, orders(users[name], role="agent", name=name, **own)))
    return processes


def _reference(choice: StrategyChoice) -> str:
    """How another process finds a strategy."""
    if isinstance(choice, str):
        return choice
    module, name = choice.__module__, choice.__qualname__
    if name.endswith(".given"):
        raise UsageError(f"what {choice.__name__} was given cannot go to another process")
    if module == "__main__" or "." in name:
        raise UsageError(
            f"another process cannot import {name}: over XMPP, put the class at the top level of "
            f'a file of its own, and name it as "file.py:{choice.__name__}"'
        )
    return f"{inspect.getfile(choice) if module.startswith('moot_user_') else module}:{name}"
