# Right: birch. A flood is coming, and only birch averts it.
protocol: deliberation
goal: ok
agents:
  buyer:
    options: [acme, birch]
    goals: {ok: 10, near: 1, flood: -8}
    beliefs: |
      acme => ok
      birch => ok
      acme => near
  ben:
    goals: {ok: 10, flood: -8}
    beliefs: [storm, storm => flood unless protected, birch => protected]
