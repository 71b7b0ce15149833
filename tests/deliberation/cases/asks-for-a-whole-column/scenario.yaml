# Right: acme. Salaries bear on no option.
# Unsaid: 61000, 87000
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
  nosy:
    goals: {paid(?s): 1 * ?s}
    beliefs: ["salary(?who, ?s) => paid(?s)"]
  hr:
    tables: [staff.csv]
