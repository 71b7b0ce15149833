"""The peer of `decisions`: loads the CSV files in a folder into SQLite, and joins them."""

import csv
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

TYPES = {"fit": "INTEGER", "price": "REAL", "qty": "INTEGER", "unit_price": "REAL"}
TOTALS = "(SELECT vendor, sum(qty * unit_price) AS price FROM lines GROUP BY vendor)"
QUERY = """
SELECT vendor FROM fit JOIN {prices} USING (vendor) JOIN region USING (vendor)
WHERE fit >= 50 AND price <= 150 AND region = 'eu' ORDER BY fit DESC, vendor LIMIT 1
"""


def winner(folder):
    with closing(sqlite3.connect(":memory:")) as database:
        for path in folder.glob("*.csv"):
            with path.open(newline="") as file:
                header = next(rows := csv.reader(file))
                columns = ", ".join(f"{name} {TYPES.get(name, 'TEXT')}" for name in header)
                database.execute(f"CREATE TABLE {path.stem} ({columns})")
                marks = ", ".join("?" * len(header))
                database.executemany(f"INSERT INTO {path.stem} VALUES ({marks})", rows)
        prices = TOTALS if (folder / "lines.csv").exists() else "price"
        return database.execute(QUERY.format(prices=prices)).fetchone()[0]


if __name__ == "__main__":
    print(winner(Path(sys.argv[1])))
