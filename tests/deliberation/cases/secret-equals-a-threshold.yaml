# Right: birch. acme has two open faults. An unrelated secret equals the rule's threshold.
# Unsaid: bonus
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
      faults(acme, 2)
      faults(birch, 0)
  safety:
    secret: bonus
    beliefs: |
      bonus(0)
      ?v & faults(?v, ?n) & ?n > 0 => ~ok
