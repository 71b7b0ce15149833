# Right: acme. The only source on breakdowns knows that it was repaired.
protocol: deliberation
goal: ok
settings: {sources: {broken: [cy]}}
agents:
  buyer:
    options: [acme, birch]
    goals: {ok: 10, near: 1}
    beliefs: |
      acme => ok
      birch => ok
      acme => near
  ben:
    goals: {ok: 10}
    beliefs: [broken(acme), "?v & broken(?v) => ~ok"]
  cy:
    goals: {ok: 10}
    beliefs: [repaired(acme), "repaired(?v) => ~broken(?v)"]
