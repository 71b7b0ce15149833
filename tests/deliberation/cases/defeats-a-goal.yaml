# Right: birch. Both want safety, and acme is known to be unsafe.
protocol: deliberation
goal: ok
agents:
  buyer:
    options: [acme, birch]
    goals: {ok: 10, near: 1, safe: 9}
    beliefs: |
      acme => ok
      birch => ok
      acme => near
  ben:
    goals: {ok: 10, safe: 9}
    beliefs: [acme => ~safe]
