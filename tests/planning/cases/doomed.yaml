# Only ben can fill the hole, and he cannot. Expected: he says so, and ann does not dig, for -14.
protocol: planning
plan: job
facts: {has_cement: ben}
rules:
  job:
    decomposition: [[dig, fill]]
  dig: {by: ann, cost: 50}
  fill: {by: ben, precondition: has_cement, reward: 200}
agents:
  ben:
    beliefs: {1: {has_cement: false}, 3: {has_cement: 0.8}}
  ann:
    beliefs: {2: {has_cement: 0.8}}
