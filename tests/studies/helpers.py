from pathlib import Path

import moot

EXAMPLES = Path(__file__).parents[2] / "examples"
DINNER = EXAMPLES / "dinner.yaml"
WALK, FOOD = "agents.ann.goals.short_walk", "agents.ben.goals.enjoy_food"


def study(subject="deliberation", **options):
    """A study in this process."""
    return moot.study(subject, workers=1, **options)


def column(results, name):
    return [row[name] for row in results.runs]


class Silent(moot.Strategy):
    """Declines every turn."""
