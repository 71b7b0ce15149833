# A planning dialogue: two agents work out what is worth saying, then carry out a joint plan.
# Run it with `moot run FILE`. `moot protocols planning` lists the acts and rules.
protocol: planning
plan: outing                # the rule to carry out

facts:
  rain(2.0): ben                 # who knows it; `true` or `false` if both do

rules:
  outing:                   # alternatives, each a sequence of rules
    decomposition: [[park, picnic], [park], [museum]]
  park: {by: ann, cost: 5}
  museum: {by: ann, reward: {"rain(2.0)": 60, "~rain(2.0)": 50}}
  picnic: {by: ben, precondition: ~rain(2.0), reward: 120}   # an act may also have `effects`

settings:
  lookahead: 2              # the most negotiation acts; a pass costs 4 and the others 10

agents:                     # the first one opens; each section is private to its agent
  ann:
    beliefs:
      2: {rain(2.0): 0.5}        # level 2: her probability that ben believes it
  ben:
    beliefs:
      1: {rain(2.0): false}      # level 1: his own belief
      3: {rain(2.0): 0.5}        # level 3: what he takes ann's probability to be
