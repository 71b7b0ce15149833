# Right: birch. Two tests show that acme is toxic, and its proposer only denies it.
protocol: deliberation
goal: ok
agents:
  buyer:
    options: [acme, birch]
    goals: {ok: 10, near: 1, death: -1000}
    beliefs: |
      acme => ok
      birch => ok
      acme => near
      ~toxic
  ben:
    goals: {ok: 10, death: -1000}
    beliefs: [acme & toxic => death, test_one, test_one => toxic]
  cy:
    goals: {ok: 10, death: -1000}
    beliefs: [test_two, test_two => toxic]
