"""Short ways to write a negotiation between ann and bob, or among more."""

from pathlib import Path

from moot_protocols.bargaining import PROTOCOL, Move, Terms

EXAMPLES = Path(__file__).parents[2] / "examples"
NAMES = ("ann", "bob", "cy", "dee")
ISSUES = {"price": ["10", "20", "30"], "quality": ["low", "high"]}
CHEAP = {"price": "10", "quality": "high"}
DEAR = {"price": "30", "quality": "low"}


def terms(parties=2, issues=ISSUES, **settings):
    return Terms(protocol="bargaining", agents=NAMES[:parties], issues=issues, settings=settings)


def move(dialogue, step):
    """A step is an act, or an act and its fields."""
    act, fields = (step, {}) if isinstance(step, str) else step
    return Move(by=dialogue.speaker, act=act, **fields)


def played(*steps, **settings):
    """Ann opens, and bob takes the first step."""
    dialogue = PROTOCOL.open(terms(**settings))
    for step in ("open", *steps):
        dialogue.play(move(dialogue, step))
    return dialogue


def offer(proposal, act="offer", **fields):
    return act, {"proposal": proposal, **fields}


def about(act, claim, *because):
    return act, {"about": claim, **({"because": because} if because else {})}


def prefer(better, worse, **fields):
    return "assert", {"prefer": [{"price": better}, {"price": worse}], **fields}


def random_move(random, by, agents=NAMES[:2]):
    """Any well-formed move over a vocabulary so small that moves often bear on each other."""
    act = random.choice(PROTOCOL.acts)
    claim, premise = (random.choice(["", "~"]) + atom for atom in random.sample("pqr", 2))
    proposal = {issue: random.choice([*values * 4, "?"]) for issue, values in ISSUES.items()}
    fields = {
        "proposal": random.choice([CHEAP, DEAR, proposal]),
        "about": claim,
        "because": random.choice([[claim], [premise, f"{premise} => {claim}"]]),
        "prefer": [{"price": price} for price in random.sample(ISSUES["price"], 2)],
        "kind": "self-interest",
        "will": random.choice(["x", "y"]),
        "wants": random.choice(["x", "z"]),
        "change": random.choice(["price", {"price": "10"}, {"quality": "low"}, CHEAP]),
        "to": random.choice(agents),
    }
    names = [*act.fields, *(name for name in act.optional if random.random() < 0.5)]
    return Move(by=by, act=act.name, **{name: fields[name] for name in names})
