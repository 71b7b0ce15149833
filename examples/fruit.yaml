# An omelette uses up the eggs that a pavlova would need. Is it worth asking who has fruit?
# It is only because the partner may not speak unasked. With every act on offer the cook does
# better to pass: see planning/pass.yaml.
protocol: planning
plan: dinner
facts:
  eggs: true      # both know
  fruit: partner  # only the partner knows
rules:
  dinner:
    decomposition: [[main_course, dessert]]
  main_course:
    decomposition: [[omelette], [fish]]
  dessert:
    decomposition: [[pavlova], []]
  omelette: {by: cook, precondition: eggs, effects: ~eggs, reward: 200}
  fish: {by: cook, reward: 150}
  pavlova: {by: partner, precondition: [eggs, fruit], effects: ~eggs, reward: 100}
settings:
  acts: [ask-forced]  # the partner speaks only when asked
agents:
  cook:
    beliefs:
      2: {fruit: 0.5}
  partner:
    beliefs:
      1: {fruit: true}
      3: {fruit: 0.5}
words:  # optional: how facts and acts read
  fruit: there is fruit
  eggs: there are eggs
  do(?dish): makes the ?dish
