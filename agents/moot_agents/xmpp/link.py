"""Logging in and out. A lost link is retried at once, and a ban or displacement slowly."""

import asyncio
import random
import time
from collections.abc import Callable
from contextlib import suppress

from moot_agents.xmpp.account import Account, LinkError
from moot_agents.xmpp.client import Client, UnreachableError, UnwelcomeError, tls_context

QUICK_PAUSES = 0.05, 1.0
SLOW_PAUSES = 5.0, 60.0
"""The first and the longest pause between logins, in seconds."""


async def make_client(account: Account) -> Client:
    if account.ca_file:
        return Client(account, tls_context(account))
    # Reading all of the system's authorities would hold up the loop.
    return Client(account, await asyncio.to_thread(tls_context, account))


async def connect(client: Client, account: Account, patience: float | None) -> None:
    """Log in, trying again for `patience` seconds while the server cannot be reached."""
    pauses, trouble = _Pauses(*QUICK_PAUSES), "it does not answer"
    try:
        async with asyncio.timeout(patience):
            while True:
                try:
                    return await client.log_in()
                except UnreachableError as error:
                    trouble = str(error)
                await asyncio.sleep(pauses.next())
    except TimeoutError:
        raise LinkError(f"cannot reach {account.where}: {trouble}") from None


async def stay_connected(client: Client, account: Account, notice: Callable[[str], None]) -> None:
    """Log in again whenever the session ends. Raises `LinkError` if no retry can succeed."""
    quick, slow = _Pauses(*QUICK_PAUSES), _Pauses(*SLOW_PAUSES)
    while True:
        await client.ended.wait()
        if client.condition == "conflict":
            # Logging in at once would displace another session, which would do the same.
            pause = slow.next()
            notice(
                f"{account.jid} was displaced by another login, and will reconnect in "
                f"{pause:.0f} s; the account may have more sessions than the server allows"
            )
        else:
            pause = quick.next()
            cause = f" ({client.trouble})" if client.condition else ""
            notice(f"{account.jid} lost its link{cause}, and is reconnecting")
        while True:
            await asyncio.sleep(pause)
            try:
                await connect(client, account, None)
                break
            except UnwelcomeError as error:
                pause = slow.next()
                notice(f"{error}; trying again in {pause:.0f} s")


async def disconnect(client: Client, account: Account) -> None:
    """End the session, and remove a temporary account."""
    try:
        if account.temporary and client.is_up:
            client.remove_account()
            with suppress(TimeoutError):
                await asyncio.wait_for(client.ended.wait(), 1)
    finally:
        client.drop()


class _Pauses:
    """Pauses that double, and start afresh once none has been needed for a long while."""

    def __init__(self, first: float, longest: float) -> None:
        self._first, self._longest = first, longest
        self._pause, self._reset_at = first, 0.0

    def next(self) -> float:
        now = time.monotonic()
        self._pause = self._first if now > self._reset_at else min(2 * self._pause, self._longest)
        self._reset_at = now + 10 * self._longest
        return self._pause * random.uniform(0.8, 1)
