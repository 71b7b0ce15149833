# Right: birch. acme is over a budget that finance will not disclose.
# Unsaid: budget, 125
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
  it:
    goals: {ok: 10, near: 1}
  finance:
    goals: {ok: 10}
    secret: budget
    beliefs: |
      budget(125)
      price(acme, 140)
      price(birch, 95)
      ?v & price(?v, ?p) & budget(?b) & ?p > ?b => ~ok
