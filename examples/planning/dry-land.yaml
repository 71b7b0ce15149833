# The partner proposes fish. A cook who works out why knows that a pavlova is coming, and makes
# a salad, which spares the eggs too. With `revision: pruning` it just cooks the fish.
protocol: planning
plan: dinner
facts: {eggs: true, sugar: partner, fruit: partner, lettuce: cook}
rules:
  dinner:
    decomposition: [[main_course], [main_course, pavlova]]
  main_course:
    by: cook
    decomposition: [[omelette], [fish], [salad]]
  omelette: {precondition: eggs, effects: ~eggs, reward: 100}
  fish: {reward: 50}
  salad: {precondition: lettuce, reward: 70}
  pavlova: {by: partner, precondition: [eggs, sugar, fruit], reward: 100}
settings:
  revision: dry-land
agents:
  partner:
    beliefs:
      1: {sugar: true, fruit: true}
      2: {lettuce: 0.3}
      3: {sugar: 0.5, fruit: 0.5}
  cook:
    beliefs:
      1: {lettuce: true}
      2: {sugar: 0.5, fruit: 0.5}
      3: {lettuce: 0.3}
words:
  fruit: there is fruit
  sugar: there is sugar
  lettuce: there is lettuce
  do(?dish): makes the ?dish
