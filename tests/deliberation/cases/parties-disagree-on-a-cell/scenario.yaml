# Right: acme. birch is set aside, since two parties give it different prices.
# One sentence of the verdict names: birch, price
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
  audit:
    tables: [billed.csv]
