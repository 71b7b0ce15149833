# Right: birch. The audit of Acme is that of acme.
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
