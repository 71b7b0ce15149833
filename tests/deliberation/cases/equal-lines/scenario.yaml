# Right: birch, at 570 against 640. Both of acme's lines of 120 count.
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
