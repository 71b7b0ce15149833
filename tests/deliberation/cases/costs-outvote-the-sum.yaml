# Right: van, whose sum is 50 against 35. The rule asked for is the highest sum.
protocol: deliberation
goal: ok
settings: {outcome: utility}
agents:
  sales:
    options: [van, bike]
    goals: {earns(?x): 1 * ?x}
    beliefs: [van => ok, bike => ok, van => earns(90), bike => earns(60)]
  finance:
    goals: {costs(?x): -1 * ?x}
    beliefs: [van => costs(30), bike => costs(20)]
  workshop:
    goals: {upkeep(?x): -1 * ?x}
    beliefs: [van => upkeep(10), bike => upkeep(5)]
