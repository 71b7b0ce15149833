# Right: refused. A second table starts below the first.
# The message says: row 5, second table
protocol: deliberation
goal: ok
agents:
  buyer:
    options: [acme, birch]
    goals: {ok: 5000, cost(?p): -1 * ?p}
    beliefs: |
      ?v => ok
      ?v & price(?v, ?p) => cost(?p)
  finance:
    tables: [quotes.csv]
