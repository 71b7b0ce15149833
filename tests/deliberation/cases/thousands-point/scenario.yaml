# Right: refused. "1.200" can be read in two ways.
# The message says: row 2, 1.2 or 1200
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
