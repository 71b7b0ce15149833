# Only a partner with both sugar and fruit would propose fish, so one proposal tells both.
# A request would too, but the cook may know that the fish is off.
protocol: planning
plan: dinner
facts: {eggs: true, sugar: partner, fruit: partner, fresh: cook}
rules:
  dinner:
    decomposition: [[omelette], [fish], [fish, pavlova]]
  omelette: {by: cook, precondition: eggs, effects: ~eggs, reward: 100}
  fish: {by: cook, reward: {fresh: 50, ~fresh: -50}}
  pavlova: {by: partner, precondition: [eggs, sugar, fruit], reward: 100}
agents:
  partner:
    beliefs:
      1: {sugar: true, fruit: true}
      2: {fresh: 0.9}
      3: {sugar: 0.5, fruit: 0.5}
  cook:
    beliefs:
      1: {fresh: true}
      2: {sugar: 0.5, fruit: 0.5}
      3: {fresh: 0.9}
words:
  fruit: there is fruit
  sugar: there is sugar
  fresh: the fish is fresh
  do(?dish): makes the ?dish
