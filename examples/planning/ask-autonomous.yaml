# A pavlova is worth making only for guests and with an oven, which the partner doubts. One question
# shows that both are there, and leaves the partner free to pass, which is cheaper than a "no".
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
      3: {guests: 0.1, oven: 0.1}
  partner:
    beliefs:
      1: {fruit: true}
      2: {guests: 0.1, oven: 0.1}
      3: {fruit: 0.45}
words:
  fruit: there is fruit
  guests: guests are coming
  oven: the oven works
  do(?dish): makes the ?dish
