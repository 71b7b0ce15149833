# Right: birch. The cell "No" is the rule's "no".
protocol: deliberation
goal: ok
agents:
  buyer:
    options: [acme, birch]
    goals: {ok: 10, near: 1}
    beliefs: |
      acme => ok
      birch => ok
      acme => near
  security:
    tables: [audits.csv]
    beliefs: ["?v & encrypts(?v, no) => ~ok"]
