# Expected: no decision. Both options need sun, which the radar denies.
protocol: deliberation
goal: fun
settings: {one_proposal: false}
agents:
  ann:
    options: [beach, hike]
    goals: {fun: 1, exercise: 1}
    beliefs: [sunny, beach & sunny => fun, hike & sunny => fun, hike => exercise]
  cleo: {attitude: credulous, goals: {fun: 1}}
  ben:
    goals: {exercise: 1}
    beliefs: [radar, radar => ~sunny, hike => exercise]
