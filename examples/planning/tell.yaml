# Dinner starts with soup whatever follows, so to propose or request it would show nothing.
# The partner just says that it has fruit.
protocol: planning
plan: dinner
facts: {eggs: true, fruit: partner}
rules:
  dinner:
    decomposition: [[soup, omelette], [soup, fish], [soup, fish, pavlova]]
  soup: {by: cook, reward: 20}
  omelette: {by: cook, precondition: eggs, effects: ~eggs, reward: 200}
  fish: {by: cook, reward: 150}
  pavlova: {by: partner, precondition: [eggs, fruit], reward: 100}
agents:
  partner:
    beliefs:
      1: {fruit: true}
      3: {fruit: 0.3}
  cook:
    beliefs:
      2: {fruit: 0.3}
words:
  fruit: there is fruit
  do(?dish): makes the ?dish
