# Expected: b. Two agents prefer it, once they learn that it works.
protocol: deliberation
goal: ok
agents:
  product: {options: [a, b], goals: {ok: 5, nice: 1}, beliefs: [a => ok, b => ok, a => nice]}
  sre: {goals: {ok: 5, fast: 3}, beliefs: [b => fast]}
  security: {goals: {ok: 5, safe: 3}, beliefs: [b => safe]}
