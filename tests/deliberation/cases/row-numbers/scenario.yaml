# Right: birch. The first column only numbers the rows, as R's write.csv does.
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
