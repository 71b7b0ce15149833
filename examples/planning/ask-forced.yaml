# The cook is unsure about the fruit, but thinks that the partner takes it to be sure. So the
# partner would see no need to speak, and only a question that must be answered will do.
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
      4: {fruit: 0.9}
  partner:
    beliefs:
      1: {fruit: true}
      3: {fruit: 0.9}
