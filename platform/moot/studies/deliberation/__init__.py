"""Studies of deliberation: does a group reach the decision that its knowledge supports?"""

from moot.studies.deliberation.hidden_profiles import hidden
from moot.studies.deliberation.measures import (
    aired,
    disclosed,
    idle,
    own_utility,
    pareto,
    regret,
    right,
    utility,
)
from moot.studies.deliberation.pooling import knowledge
from moot.studies.deliberation.scattering import scattered
from moot.studies.kit import Design, Kit, moves

__all__ = ["KIT", "hidden", "scattered"]


def _against_pooled_knowledge(title: str, generator: str, count: int) -> Design:
    return Design(
        title,
        generator=generator,
        count=count,
        strategies=["vote-only", "advocate", "default"],
        vary={"knowledge": ["own", "pooled"]},
        measures=["right", "regret", "aired", "idle", "moves"],
        # The generators treat all agents alike, so more scenarios tell more than rotations.
        rotate=False,
    )


KIT = Kit(
    generators={"scattered": scattered, "hidden": hidden},
    measures={
        measure.__name__: measure
        for measure in (moves, disclosed, aired, idle, right, utility, regret, pareto, own_utility)
    },
    edits={"knowledge": knowledge},
    studies={
        "arguing": _against_pooled_knowledge("Does arguing pay?", "scattered", 400),
        "hidden-profiles": _against_pooled_knowledge(
            "Does a group find what its members know between them?", "hidden", 250
        ),
    },
)
