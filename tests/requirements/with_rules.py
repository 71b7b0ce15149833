"""The choice of a vendor, written with rules and a mutual goal, over random tables."""

from datetime import date, timedelta

COLUMNS = ("fit", "seats", "price", "delivery", "region", "encrypts")


def vendors(random, count):
    return [
        {
            "vendor": f"v{n}",
            "fit": random.randint(1, 10),
            "seats": random.randint(50, 1000),
            "price": random.randint(40, 160),
            "delivery": str(date(2027, 1, 15) + timedelta(random.randint(0, 110))),
            "region": random.choice(["eu", "us"]),
            "encrypts": random.choice(["yes", "no"]),
        }
        for n in range(count)
    ]


def winners(rows):
    """By a plain join, in which the first vendor has a data agreement."""
    fits = {
        row["vendor"]: row["fit"]
        for row in rows
        if row["fit"] >= 5
        and row["delivery"] <= "2027-03-31"
        and row["price"] <= 125
        and (row["region"] == "eu" or row["vendor"] == "v0")
    }
    return [vendor for vendor in fits if fits[vendor] == max(fits.values())] or [None]


def scenario(rows):
    def table(*columns):
        return [{column: row[column] for column in ("vendor", *columns)} for row in rows]

    product = {
        "options": {"table": table("fit", "seats")},
        "tables": [table("fit", "seats")],
        "goals": {"good_vendor": 100, "quality(?q)": "3 * ?q"},
        "beliefs": [
            "?v & fit(?v, ?q) & ?q >= 5 => good_vendor",
            "?v & fit(?v, ?q) => quality(?q)",
            "?v & delivery(?v, ?d) & ?d > 2027-03-31 => ~good_vendor",
        ],
    }
    finance = {
        "tables": [table("price", "delivery")],
        "goals": {"good_vendor": 100},
        "secret": "budget",
        "beliefs": [
            "budget(125)",
            "?v & price(?v, ?p) & budget(?b) & ?p > ?b => ~good_vendor",
            "data_agreement(v0)",
        ],
    }
    security = {
        "tables": [table("region", "encrypts")],
        "goals": {"good_vendor": 100},
        "beliefs": ["?v & region(?v, ?r) & ?r != eu => ~good_vendor unless data_agreement(?v)"],
    }
    return {
        "protocol": "deliberation",
        "goal": "good_vendor",
        "settings": {"veto": "finance"},
        "agents": {"product": product, "finance": finance, "security": security},
    }
