# The partner is sure that a pavlova would be wasted, and thinks that the cook counts on fruit
# anyway. The cook knows this. A pass or a free question would get no answer, and to put the partner
# right takes two tells, so only a question that must be answered pays.
protocol: planning
plan: dinner
facts: {eggs: true, fruit: partner, guests: cook, oven: cook}
rules:
  dinner:
    decomposition: [[omelette], [fish], [fish, pavlova]]
  omelette: {by: cook, precondition: eggs, effects: ~eggs, reward: 200}
  fish: {by: cook, reward: 150}
  pavlova: {by: partner, precondition: [eggs, fruit], reward: {guests & oven: 100}}
agents:
  cook:
    beliefs:
      1: {guests: true, oven: true}
      2: {fruit: 0.45}
      3: {guests: 0, oven: 0}
      4: {fruit: 1}
  partner:
    beliefs:
      1: {fruit: true}
      2: {guests: 0, oven: 0}
      3: {fruit: 1}
words:
  fruit: there is fruit
  guests: guests are coming
  oven: the oven works
  do(?dish): makes the ?dish
