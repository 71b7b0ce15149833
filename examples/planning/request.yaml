# The partner wants fish, to leave the eggs for a pavlova. The cook would put a proposal down to
# a cheese board, and ignore it if there are no crackers. A request leaves no room for that.
protocol: planning
plan: dinner
facts:
  {eggs: true, sugar: partner, fruit: partner, cheese: partner, grapes: partner, crackers: cook}
rules:
  dinner:
    decomposition: [[omelette], [fish], [fish, pavlova], [fish, cheese_board]]
  omelette: {by: cook, precondition: eggs, effects: ~eggs, reward: 100}
  fish: {by: cook, reward: 50}
  pavlova: {by: partner, precondition: [eggs, sugar, fruit], reward: 100}
  cheese_board: {by: partner, precondition: [cheese, grapes], reward: {crackers: 120}}
agents:
  partner:
    beliefs:
      1: {sugar: true, fruit: true, cheese: false, grapes: false}
      2: {crackers: 0.5}
      3: {sugar: 0.3, fruit: 0.3, cheese: 0.8, grapes: 0.8}
  cook:
    beliefs:
      1: {crackers: false}
      2: {sugar: 0.3, fruit: 0.3, cheese: 0.8, grapes: 0.8}
      3: {crackers: 0.5}
words:
  fruit: there is fruit
  sugar: there is sugar
  crackers: there are crackers
  cheese: there is cheese
  ~cheese: there is no cheese
  grapes: there are grapes
  ~grapes: there are no grapes
  do(?dish): makes the ?dish
