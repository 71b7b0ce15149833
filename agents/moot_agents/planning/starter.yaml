# A planning dialogue: two agents work out what is worth saying, then carry out a joint plan.
# Run it with `moot run FILE`. `moot protocols planning` lists the acts and rules.
protocol: planning
plan: outing                # the rule to carry out

facts:
  rain: ben                 # who knows it; `true` or `false` if both do

rules:
  outing:                   # alternatives, each a sequence of rules
    decomposition: [[park, picnic], [park], [museum]]
  park: {by: ann, cost: 5}
  museum: {by: ann, reward: 60}
  picnic: {by: ben, precondition: ~rain, reward: 120}   # an act may also have `effects`

settings:
  lookahead: 2              # the most negotiation acts; a pass costs 4 and the others 10

words:                      # optional: how facts and acts read
  rain: it is raining
  do(picnic): lays out a picnic
  do(?place): leads the way to the ?place

agents:                     # the first one opens; each section is private to its agent
  ann:
    beliefs:
      2: {rain: 0.5}        # level 2: her probability that ben believes it
  ben:
    beliefs:
      1: {rain: false}      # level 1: his own belief
      3: {rain: 0.5}        # level 3: what he takes ann's probability to be
