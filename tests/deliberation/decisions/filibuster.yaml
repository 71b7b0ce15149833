# Expected: pizza. It stays so whatever cleo does to use up the moves.
protocol: deliberation
goal: enjoy_food
agents:
  ann: {options: [pizza], goals: {enjoy_food: 5}, beliefs: [pizza => enjoy_food, gruel => ~enjoy_food]}
  ben: {options: [pizza], goals: {enjoy_food: 5}, beliefs: [pizza => enjoy_food, gruel => ~enjoy_food]}
  cleo:
