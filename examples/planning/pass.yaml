# The cook would like to know about the fruit, and the partner can see that. A pass is cheaper than
# a question, and the partner speaks up if it matters.
protocol: planning
plan: dinner
facts: {eggs: true, fruit: partner}
rules:
  dinner:
    decomposition: [[omelette], [fish], [fish, pavlova]]
  omelette: {by: cook, precondition: eggs, effects: ~eggs, reward: 200}
  fish: {by: cook, reward: 150}
  pavlova: {by: partner, precondition: [eggs, fruit], reward: 100}
agents:
  cook:
    beliefs:
      2: {fruit: 0.45}
  partner:
    beliefs:
      1: {fruit: true}
      3: {fruit: 0.45}
words:
  fruit: there is fruit
  do(?dish): makes the ?dish
