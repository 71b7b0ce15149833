"""Generates choices of a vendor, from rules and tables with gaps, secrets and conflicts."""

import csv
from copy import deepcopy
from dataclasses import dataclass, field

VENDORS = ["acme", "birch", "cedar", "delta", "elm"]
PARTIES = ["ann", "ben", "cy", "dan", "eve"]


@dataclass
class Sheet:
    holder: str
    headings: list
    rows: list
    secret: list = field(default_factory=list)
    optional: list = field(default_factory=list)


@dataclass
class Purchase:
    briefs: dict
    settings: dict
    sheets: dict = field(default_factory=dict)
    unsaid: set = field(default_factory=set)
    """Secret names and numbers, which nothing that is not secret happens to equal."""

    def copy(self):
        return deepcopy(self)

    def data(self, source=None):
        """The scenario. `source` gives what stands for a sheet; by default that is its rows."""
        briefs = deepcopy(self.briefs)
        for name, sheet in self.sheets.items():
            rows = [dict(zip(sheet.headings, row, strict=True)) for row in sheet.rows]
            brief = briefs[sheet.holder]
            brief.setdefault("tables", []).append(source(name, sheet) if source else rows)
            brief["secret"] += sheet.secret
            brief.setdefault("optional", []).extend(sheet.optional)
        terms = {"protocol": "deliberation", "goal": "ok", "settings": self.settings}
        return terms | {"agents": briefs}

    def respelled(self, random, folder):
        """The scenario with its tables in files, as various people might have typed them."""

        def spelled(cell):
            case = random.choice([str, str, str.upper, str.title])
            return random.choice(["", "", " "]) + case(str(cell)) + random.choice(["", "", "  "])

        def source(name, sheet):
            path = folder / f"{name}.csv"
            with path.open("w", newline="", encoding=random.choice(["utf-8", "utf-8-sig"])) as file:
                quoting = random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
                writer = csv.writer(file, delimiter=random.choice(",;\t|"), quoting=quoting)
                writer.writerows(map(spelled, row) for row in (sheet.headings, *sheet.rows))
            return str(path)

        return self.data(source)


def purchase(random):
    return _Maker(random).made()


class _Maker:
    def __init__(self, random):
        self.random = random
        self.vendors = random.sample(VENDORS, random.randint(2, 5))
        self.parties = random.sample(PARTIES, random.randint(2, 5))
        briefs = {
            party: {"options": [], "goals": {"ok": random.randint(5, 30)}, "beliefs": []}
            | {"secret": []}
            for party in self.parties
        }
        named = {"veto": [random.choice(self.parties)]}
        settings = random.choice([{}, {}, {}, {"outcome": "utility"}, {"veto": "nobody"}, named])
        self.purchase = Purchase(briefs, settings)
        # A party can act on its secret only by objecting, so only one with a veto is given any.
        veto = settings.get("veto", self.parties)
        self.vetoers = [] if veto == "nobody" else veto

    def made(self):
        random = self.random
        owners = random.sample(self.parties, random.choice([1, 1, 2]))
        for vendor in self.vendors:
            self.purchase.briefs[random.choice(owners)]["options"].append(vendor)
        random.choice([self.any_will_do, self.some_will_do, self.enough_stock])()
        features = [self.fit, self.quotes, self.charges, self.rates, self.audit, self.makers]
        features += [self.penalty, self.licence, self.harm, self.safety, self.flood]
        features += [self.budget, self.debt, self.lateness] if self.vetoers else []
        for feature in random.sample(features, random.randint(2, 5)):
            feature()
        return self.purchase

    def believe(self, *beliefs):
        for belief in beliefs:
            for party in self.random.sample(self.parties, self.random.choice([1, 1, 1, 2])):
                self.purchase.briefs[party]["beliefs"].append(belief)

    def want(self, goal, *utilities):
        for party in self.random.sample(self.parties, self.random.randint(1, 2)):
            self.purchase.briefs[party]["goals"][goal] = self.random.choice(utilities)

    def some(self, chance):
        return [vendor for vendor in self.vendors if self.random.random() < chance]

    def table(self, name, headings, rows, holders=None, **marks):
        """A few rows go missing, and a few cells are left empty."""
        random = self.random
        rows = [row for row in rows if random.random() > 0.05] or rows
        rows = [[key, *(c if random.random() > 0.04 else "" for c in row)] for key, *row in rows]
        holder = random.choice(holders or self.parties)
        self.purchase.sheets[name] = Sheet(holder, headings.split(), rows, **marks)

    def column(self, name, values, **options):
        rows = [[vendor, self.random.choice(values)] for vendor in self.vendors]
        self.table(name, f"vendor {name}", rows, **options)

    def any_will_do(self):
        self.believe("?v => ok")

    def some_will_do(self):
        self.believe(*(f"{vendor} => ok" for vendor in self.some(0.85)))

    def enough_stock(self):
        amounts = [5, 150, 300, 300]
        rows = [[v, p, self.random.choice(amounts)] for v in self.vendors for p in ("bolt", "nut")]
        self.table("stores", "vendor part stock", rows)
        self.believe("?v & part(?v, bolt) & stock(?v, ?n) & ?n > 100 => ok")

    def fit(self):
        self.column("fit", range(1, 10))
        self.believe("?v & fit(?v, ?q) => quality(?q)")
        self.want("quality(?q)", "1 * ?q", "2 * ?q")

    def quotes(self):
        """Each quote has lines, often equal ones."""
        random, items = self.random, ["licences", "support", "training"]
        rows = [
            [vendor, item, random.choice([2, 2, 3, 7])]
            for vendor in self.vendors
            for item in items[: random.randint(1, 3)]
        ]
        self.table("quotes", "vendor item price", rows)
        self.believe("?v & price(?v, ?p) => cost(?p)")
        self.want("cost(?p)", "-1 * ?p")

    def charges(self):
        """A fee and shipping add up. A second table may give the fees too, and a few otherwise."""
        random = self.random
        rows = [[vendor, random.randint(2, 5), random.randint(2, 5)] for vendor in self.vendors]
        self.table("charges", "vendor fee shipping", rows)
        if random.random() < 0.5:
            billed = [[vendor, fee + (random.random() < 0.25)] for vendor, fee, _ in rows]
            self.table("billed", "vendor fee", billed)
        self.believe("?v & fee(?v, ?f) => outlay(?f)", "?v & shipping(?v, ?s) => outlay(?s)")
        self.want("outlay(?x)", "-1 * ?x")

    def rates(self):
        self.column("income", [10, 20, 30])
        self.believe(
            "?v & income(?v, ?i) & rate(?v, ?r) => tax(?i * ?r)",
            "income(?x, ?i) => rate(?x, 0.5)",
            "income(?x, ?i) & charity(?x) => rate(?x, 0.1)",
            *(f"charity({vendor})" for vendor in self.some(0.4)),
        )
        self.want("tax(?t)", "-1 * ?t")

    def penalty(self):
        self.column("penalty", ["", "", 3, 12], optional=["penalty"])
        self.believe("?v & penalty(?v, ?p) => fine(?p)")
        self.want("fine(?p)", "-1 * ?p")

    def audit(self):
        self.column("region", ["eu", "eu", "us", "far east"])
        exception = self.random.choice(["", " unless agreement(?v)"])
        self.believe(f"?v & region(?v, ?r) & ?r != eu => ~ok{exception}")
        self.believe(*(f"agreement({vendor})" for vendor in self.some(0.3)))

    def makers(self):
        makers = ["kiln", "lathe", "mill"]
        self.column("maker", makers)
        self.table("ratings", "firm rating", [[m, self.random.choice([1, 4, 5])] for m in makers])
        self.believe("?v & maker(?v, ?m) & rating(?m, ?r) & ?r < 3 => ~ok")

    def licence(self):
        """Witnesses disagree."""
        for vendor in self.some(0.5):
            self.believe(f"barred({vendor})", f"~barred({vendor})")
        self.believe("?v & barred(?v) => ~ok")

    def harm(self):
        random = self.random
        for vendor in self.some(0.4):
            self.believe(f"spill({vendor})")
            self.believe(*random.choice([[], [f"~spill({vendor})"], [f"cleaned({vendor})"]]))
        self.believe("spill(?x) => toxic(?x) unless cleaned(?x)", "?v & toxic(?v) => illness")
        self.want("illness", -3, -40)

    def safety(self):
        if self.random.random() < 0.5:
            self.believe("fenced", "fenced => safe")
        self.believe(*(f"{v} => {self.random.choice(['safe', '~safe'])}" for v in self.some(0.5)))
        self.want("safe", 4, 12)

    def flood(self):
        self.believe("storm", "storm => flood unless protected")
        self.believe(*(f"{vendor} => protected" for vendor in self.some(0.4)))
        self.want("flood", -4, -9)

    def keep_secret(self, name, *beliefs):
        brief = self.purchase.briefs[self.random.choice(self.vetoers)]
        brief["secret"].append(name)
        brief["beliefs"] += beliefs
        self.purchase.unsaid.add(name)

    def budget(self):
        self.column("deposit", [7100, 7300, 7400, 7900])
        rule = "?v & deposit(?v, ?d) & budget(?b) & ?d > ?b => ~ok"
        self.keep_secret("budget", "budget(7531)", rule)
        self.purchase.unsaid.add("7531")

    def debt(self):
        vendor = self.random.choice(self.vendors)
        self.keep_secret("debt", "debt", f"debt & {vendor} => broke", "broke => ~ok")
        self.purchase.unsaid.add("broke")

    def lateness(self):
        """Anyone may hold the policy that reads this secret column."""
        hours = [1013, 1027, 1049, 1993]
        self.column("hours", hours, holders=self.vetoers, secret=["hours"])
        self.believe("?v & hours(?v, ?h) & ?h > 1500 => ~ok")
        self.purchase.unsaid.update(map(str, hours))
