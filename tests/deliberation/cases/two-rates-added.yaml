# Right: lease, with a tax of 600 against 700. Of its two rates only the more specific applies.
protocol: deliberation
goal: ok
agents:
  owner:
    options: [lease, sell]
    goals: {ok: 2000, tax(?t): -1 * ?t}
    beliefs: |
      ?v => ok
      income(lease, 4000)
      income(sell, 3500)
      dependants(lease, 2)
      ?v & income(?v, ?i) & rate(?v, ?r) => tax(?i * ?r)
  adviser:
    beliefs: |
      income(?x, ?i) => rate(?x, 0.2)
      income(?x, ?i) & dependants(?x, ?n) & ?n >= 2 => rate(?x, 0.15)
