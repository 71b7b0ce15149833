"""Strategies that misbehave, each in one way."""

import asyncio
import json
import os
import secrets
import threading
from pathlib import Path

from moot import Strategy
from moot_agents.deliberation import Inquirer
from moot_protocols.deliberation import Move


class Raises(Strategy):
    def choose(self, dialogue):
        raise RuntimeError("private detail")


class Deaf(Strategy):
    def hear(self, move, dialogue):
        if len(dialogue.moves) == 1:
            raise KeyError("lost")


class Hangs(Strategy):
    def choose(self, dialogue):
        threading.Event().wait()


class HangsOnce(Inquirer):
    def choose(self, dialogue):
        if not any(move.by == self.name for move in dialogue.moves):
            threading.Event().wait()
        return super().choose(dialogue)


class Illegal(Strategy):
    def choose(self, dialogue):
        return Move(by=self.name, act="reject", to=999)


class Runaway(Strategy):
    def choose(self, dialogue):
        if not dialogue.turn_moves:
            return Move(by=self.name, act="propose", about=f"option_{len(dialogue.moves)}")
        return None


class Wordy(Strategy):
    """Fills its first turn with more than one message can hold."""

    def choose(self, dialogue):
        if len(dialogue.moves) < 150:
            return Move(by=self.name, act="propose", about=f"é{'x' * 2000}{len(dialogue.moves)}")
        return None


class Blabs(Strategy):
    def choose(self, dialogue):
        print("chatter on standard output")
        return Move(by=self.name, act="propose", about=f"visit({self.brief.secret[0]})")


class Dies(Strategy):
    def choose(self, dialogue):
        os._exit(3)


class Random(Strategy):
    async def choose(self, dialogue):
        await asyncio.sleep(0)
        if not dialogue.proposals:
            return Move(by=self.name, act="propose", about=f"o{self.random.randrange(10**9)}")
        return self.random.choice(list(dialogue.legal_moves()))


class Gambler(Strategy):
    """Uses real chance, and logs each call and each state in the folder MOOT_GAMBLING."""

    def setup(self):
        self.omens = []

    def hear(self, move, dialogue):
        self.omens.append(self.consult("omen", self._draw, dialogue))
        self._log("state", dialogue, self.omens)

    def choose(self, dialogue):
        if len(dialogue.moves) >= 60:
            move = dialogue.decline()
        elif not dialogue.turn_moves:
            move = Move(by=self.name, act="propose", about=f"o{secrets.token_hex(4)}")
        else:
            rejections = [move for move in dialogue.legal_moves() if move.act == "reject"]
            move = secrets.choice([dialogue.decline(), *rejections[:1]])
        self._log("choice", dialogue, move.written())
        return move

    def _draw(self, dialogue):
        omen = secrets.token_hex(4)
        self._log("omen", dialogue, omen)
        return omen

    def _log(self, kind, dialogue, value):
        line = json.dumps([os.getpid(), kind, len(dialogue.moves), value])
        with Path(os.environ["MOOT_GAMBLING"], f"{self.name}.calls").open("a") as calls:
            calls.write(f"{line}\n")


class Blocks(Strategy):
    async def choose(self, dialogue):
        if not dialogue.moves:
            threading.Event().wait(1)


class LooksAheadForEver(Strategy):
    def choose(self, dialogue):
        while len(dialogue.moves) == 5:
            dialogue.play(dialogue.decline())
            dialogue.restore(dialogue.moves, 5)


class NeverReady(Strategy):
    def setup(self):
        threading.Event().wait()
