# An exchange: two agents trade objects and plans until each can reach its goals.
# Run it with `moot run FILE`. `moot protocols exchange` lists the acts and rules.
protocol: exchange
costs: {oven: 6, "flour(2.0)": 2}    # public; whatever is not listed costs 1

agents:                       # the first listed starts; each section is private to its agent
  baker:
    goals: [bread]            # it accepts a deal only if it can then achieve all of these
    # Objects change hands. A plan, such as `a & b -> goal`, is copied.
    has: [oven, unless, saffron, "flour(2.0) & oven -> bread", code(007) & unless -> jam]
    secret: [saffron]         # no move of this agent will mention it
    thinks_other_has: ["flour(2.0)", apples, apples & unless -> cider]   # right or wrong
    thinks_other_wants: [cider]
  farmer:
    goals: [jam]
    has: ["flour(2.0)", code(007)]
    strategy: default         # or one of the paper's: nj, pj, cj, pc1, pc2, fc
