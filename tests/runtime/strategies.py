"""Strategies that misbehave, each in one way."""

import asyncio
import os
import threading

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


class Blocks(Strategy):
    async def choose(self, dialogue):
        if not dialogue.moves:
            threading.Event().wait(1)


class LooksAheadForEver(Strategy):
    def choose(self, dialogue):
        while len(dialogue.moves) == 5:
            dialogue.play(dialogue.decline())
            dialogue.rewind(5)


class NeverReady(Strategy):
    def setup(self):
        threading.Event().wait()
