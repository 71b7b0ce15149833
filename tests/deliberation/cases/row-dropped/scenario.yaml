# Right: acme, although an empty row stands between it and the heading.
protocol: deliberation
goal: ok
agents:
  product:
    options: {table: list.csv}
    goals: {ok: 10, near: 1}
    beliefs: ["?v => ok", acme => near]
  finance: {}
