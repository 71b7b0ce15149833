import sys

from moot_agents.deliberation import Inquirer


class Hesitant(Inquirer):
    """Stops once, in the middle of the dialogue, until its input is closed."""

    def choose(self, dialogue):
        if len(dialogue.moves) > 8 and not sys.stdin.closed:
            print("hesitating", file=sys.stderr, flush=True)
            with sys.stdin:
                sys.stdin.read()
        return super().choose(dialogue)
