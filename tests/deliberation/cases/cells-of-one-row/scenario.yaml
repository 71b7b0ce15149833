# Right: birch, the only one with over 100 bolts. acme has 5 bolts and 300 nuts.
protocol: deliberation
goal: ok
agents:
  buyer:
    options: [acme, birch]
    goals: {ok: 10, near: 1}
    beliefs: |
      acme => near
      ?v & part(?v, bolt) & stock(?v, ?n) & ?n > 100 => ok
  stores:
    tables: [stock.csv]
