# Right: no decision. One is for, two object, and three do not care.
protocol: deliberation
goal: ok
agreed: [motion => ok]
agents:
  a: {options: [motion], goals: {gain: 1}, beliefs: [motion => gain]}
  b: {goals: {loss: -5}, beliefs: [motion => loss]}
  c: {goals: {loss: -5}}
  d: {}
  e: {}
  f: {}
