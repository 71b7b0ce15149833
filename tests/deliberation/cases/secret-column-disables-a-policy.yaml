# Right: birch. acme is late, by figures that finance keeps secret.
# Unsaid: 90, 10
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
      ?v & days(?v, ?d) & ?d > 30 => ~ok
  finance:
    secret: days
    beliefs: |
      days(acme, 90)
      days(birch, 10)
