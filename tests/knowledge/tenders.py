"""Generated tenders: tables and policies scattered over some agents, and the plain join."""

from dataclasses import dataclass
from datetime import date, timedelta

IDLE = "idle"
"""In every value that bears on no question."""

BUDGET = 1_234.5


@dataclass
class Tender:
    data: dict
    vendors: list
    eligible: list
    """Those that pass every policy."""
    worths: dict
    """For each agent, what each eligible vendor is worth."""

    def right_outcomes(self):
        """None if the preferences go round in a circle, so that no one option is the right one."""
        if not self.eligible:
            return [None]
        worths = list(self.worths.values())
        if self.data["settings"]["outcome"] == "utility":
            totals = {v: round(sum(worth[v] for worth in worths), 6) for v in self.eligible}
            return [v for v in self.eligible if totals[v] == max(totals.values())]

        def margin(a, b):
            return sum((worth[a] > worth[b]) - (worth[a] < worth[b]) for worth in worths)

        def unbeaten(a, by):
            return all(margin(a, b) >= by for b in self.eligible if b != a)

        if winners := [a for a in self.eligible if unbeaten(a, 1)]:
            return winners
        kinds = {tuple(worth.values()) for worth in worths if len(set(worth.values())) > 1}
        return [a for a in self.eligible if unbeaten(a, 0)] if len(kinds) < 2 else None


def tender(random, size, idle=20):
    agents = {f"a{n}": {"tables": [], "beliefs": [], "goals": {"ok": 500}} for n in range(6)}
    agents = dict(list(agents.items())[: random.randint(3, 6)])
    names, briefs = list(agents), list(agents.values())
    vendors = [random.choice([f"v{n}", f"v{n}", f"V {n} & Co", n + 1]) for n in range(size)]
    makers = [f"m{n}" for n in range(max(3, size // 3))]
    draw = {
        "fit": lambda: random.randint(0, 30),
        "price": lambda: random.randint(4_000, 16_000) // 7 * 7 / 10 + 0.01,
        "region": lambda: random.choice(["eu", "eu", "us", "far east"]),
        "delivery": lambda: date(2027, 1, 1) + timedelta(random.randint(0, 120)),
        "maker": lambda: random.choice(makers),
        "waiver": lambda: random.choice(["yes", "no", None, None]),
        "bonus": lambda: random.randint(1, 40) if random.random() < 0.1 else None,
    }
    cells = {column: {v: value() for v in vendors} for column, value in draw.items()}
    cells["rating"] = {maker: random.randint(1, 9) for maker in makers}
    for column, values in cells.items():
        rows = [
            {"key": key, column: value, f"{column} note": IDLE} for key, value in values.items()
        ]
        if column != "rating":  # a survey of what ranks the vendors may reach all of that
            others = (f"{IDLE}{n}" for n in range(idle))
            rows += [{"key": key, column: draw[column]()} for key in others]
        random.shuffle(rows)
        cut = random.choice([0, 0, len(rows) // 2])
        for part in filter(None, (rows[:cut], rows[cut:])):
            random.choice(briefs)["tables"].append(part)
    fit, price, region, delivery, maker, waiver, bonus, rating = cells.values()
    floor, day = random.randint(0, 20), date(2027, 3, random.randint(1, 31))
    policies = {
        "?v & region(?v, ?r) & ?r != eu => ~ok unless waiver(?v, yes)": (
            lambda v: region[v] != "eu" and waiver[v] != "yes"
        ),
        f"?v & delivery(?v, ?d) & ?d > {day} => ~ok": lambda v: delivery[v] > day,
        "?v & shaky(?v) => ~ok; maker(?x, ?m) & rating(?m, ?n) & ?n < 3 => shaky(?x)": (
            lambda v: rating[maker[v]] < 3
        ),
        "?v & price(?v, ?p) & fit(?v, ?q) & ?p / (?q + 1) > 200 => dear; dear => ~ok": (
            lambda v: price[v] / (fit[v] + 1) > 200
        ),
    }
    chosen = random.sample(sorted(policies), random.randint(1, 4))
    fails = [policies[text] for text in chosen]
    rules = [rule for text in chosen for rule in text.split("; ")]
    rules += [
        f"?v & fit(?v, ?q) & ?q >= {floor} => ok",
        "?v & fit(?v, ?q) => quality(?q)",
        "?v & price(?v, ?p) => cost(?p)",
        "?v & maker(?v, ?m) & rating(?m, ?n) => record(?n)",
        "?v & bonus(?v, ?b) => extra(?b)",
        f"?v & fit(?v, ?q) => {IDLE}(?q)",
    ]
    agreed = []
    for rule in rules:
        (
            agreed
            if random.random() < 0.1 and IDLE not in rule
            else random.choice(briefs)["beliefs"]
        ).append(rule)
    settings = {"outcome": random.choice(["status", "utility"])}
    if random.random() < 0.5:
        settings["veto"] = name = random.choice(names)
        rule = "?v & price(?v, ?p) & budget(?b) & ?p > ?b => ~ok unless waiver(?v, yes)"
        agents[name] |= {"secret": "budget"}
        agents[name]["beliefs"] += [f"budget({BUDGET})", rule]
        fails.append(lambda v: price[v] > BUDGET and waiver[v] != "yes")
    merits = {
        ("quality(?q)", "3 * ?q"): lambda v: 3 * fit[v],
        ("cost(?p)", "-?p / 8"): lambda v: -price[v] / 8,
        ("record(?n)", "?n"): lambda v: rating[maker[v]],
        ("extra(?b)", "?b"): lambda v: bonus[v] or 0,
    }
    eligible = [v for v in vendors if fit[v] >= floor and not any(fail(v) for fail in fails)]
    common, kind = random.sample(sorted(merits), 2), random.choice(["one", "same", "own", "own"])
    worths = {}
    for name in names:
        goals = random.sample(sorted(merits), random.choice([0, 1, 1, 2]))
        goals = {"own": goals, "same": common, "one": common if name == names[0] else []}[kind]
        agents[name]["goals"] |= dict(goals)
        worths[name] = {term(v): round(sum(merits[g](v) for g in goals), 6) for v in eligible}
    cut = random.choice([0, 0, 0, size // 3])
    for owner, part in zip(random.sample(briefs, 2), (vendors[cut:], vendors[:cut]), strict=True):
        owner["options"] = {"table": [{"vendor": vendor} for vendor in part]}
    data = {"protocol": "deliberation", "goal": "ok", "agreed": agreed, "settings": settings}
    return Tender(data | {"agents": agents}, vendors, list(map(term, eligible)), worths)


def term(vendor):
    return f'"{vendor}"' if " " in str(vendor) else str(vendor)
