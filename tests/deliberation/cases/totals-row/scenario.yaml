# Right: acme. The last row is a total, and no vendor.
# Unsaid: summe
protocol: deliberation
goal: ok
agents:
  product:
    options: {table: fit.csv}
    tables: [fit.csv]
    goals: {ok: 100, quality(?q): 1 * ?q}
    beliefs: |
      ?v => ok
      ?v & fit(?v, ?q) => quality(?q)
  finance: {}
