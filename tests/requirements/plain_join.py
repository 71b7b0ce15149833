"""What the parties to a tender would choose if they pooled everything in SQLite.

It shares no code with Moot. SQL's NULL is the unknown, and `WHERE` keeps only what is true.
"""

import sqlite3
from contextlib import closing

from tests.requirements.tenders import COLUMNS

LOWEST = float("-inf")


def claim(name):
    """True if it is affirmed and not denied, false if nobody affirms it, and else unknown."""
    said = f"SELECT * FROM claims WHERE claim = '{name}' AND claims.vendor = listed.vendor"
    return (
        f"CASE WHEN NOT EXISTS ({said} AND affirmed) THEN 0 "
        f"WHEN NOT EXISTS ({said} AND NOT affirmed) THEN 1 END AS {name}"
    )


class PlainJoin:
    def __init__(self, tender):
        self._outcome = tender.outcome
        with closing(sqlite3.connect(":memory:")) as database:
            for table, columns in COLUMNS.items():
                database.execute(f"CREATE TABLE {table} (vendor, {', '.join(columns)})")
                marks = ", ".join("?" * (len(columns) + 1))
                database.executemany(f"INSERT INTO {table} VALUES ({marks})", tender.tables[table])
            database.execute("CREATE TABLE claims (party, claim, vendor, affirmed)")
            database.executemany("INSERT INTO claims VALUES (?, ?, ?, ?)", tender.claims)

            def column(form):
                query = f"""
                    SELECT scores.vendor, {form.sql} FROM scores
                    LEFT JOIN quotes USING (vendor) LEFT JOIN audits USING (vendor)
                    LEFT JOIN hours USING (vendor) LEFT JOIN fines USING (vendor)
                    JOIN (SELECT vendor, {claim("waiver")}, {claim("blacklisted")}
                          FROM scores AS listed) USING (vendor)"""
                return dict(database.execute(query))

            self.met = [column(form) for _, form in tender.requirements]
            """For each requirement and vendor: 1, 0 or None."""
            self.worths = [column(form) for form in tender.worths.values()]
        self.vendors = sorted((row[0] for row in tender.tables["scores"]), key=str.casefold)
        self.acceptable = [v for v in self.vendors if all(met[v] for met in self.met)]

    def total(self, vendor):
        """A vendor whose worth is unknown comes last."""
        worths = [worth[vendor] for worth in self.worths]
        return LOWEST if None in worths else round(sum(worths), 9)

    def winners(self):
        """The one right outcome, unless a vote or unknown worths leave several."""
        if not self.acceptable:
            return [None]
        if len(self.worths) > 1 and self._outcome == "status":
            return self._unbeaten()
        best = max(self.acceptable, key=self.total)
        return self.acceptable if self.total(best) == LOWEST and self.worths[1:] else [best]

    def needed(self):
        """With one order: the winner, and the vendors that come before it or level with it."""
        winner = self.winners()[0]
        return [v for v in self.vendors if not winner or self.total(v) >= self.total(winner)]

    def _unbeaten(self):
        """The Schwartz set: those that beat in turn, by a chain of majorities, all that so beat
        them. It is the Condorcet winner alone if there is one."""
        vendors = self.acceptable
        orders = [{v: LOWEST if w[v] is None else w[v] for v in vendors} for w in self.worths]
        beats = {
            a: {b for b in vendors if sum((o[a] > o[b]) - (o[a] < o[b]) for o in orders) > 0}
            for a in vendors
        }
        for via in vendors:
            for a in vendors:
                if via in beats[a]:
                    beats[a] |= beats[via]
        return [a for a in vendors if all(b in beats[a] for b in vendors if a in beats[b])]
