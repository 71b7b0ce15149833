# Right: birch. Security has no region for acme.
# One sentence of the verdict names: acme, region, security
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
    beliefs: ["?v & region(?v, ?r) & ?r != eu => ~ok"]
