# A negotiation: two agents settle several issues, by offers and arguments.
# Run it with `moot run FILE`. `moot protocols bargaining` lists the acts and rules.
protocol: bargaining
settings: {rounds: 10}                  # how many offers each may make
issues:                                 # public: each issue with its values
  rent: [800, 850, 900]
  lease: [1 year, 3 years]
agents:                                 # each section is private to its agent
  tenant:
    utility:                            # a proposal is worth the sum of its values
      rent: {800: 10, 850: 5, 900: 0}
      lease: {1 year: 2, 3 years: 0}
    reservation: 6                      # what it is worth to leave with no deal
    when:                               # added while the tenant believes this claim
      rising(X, 20.0): {utility: {lease: {3 years: 5}}}
  landlord:
    utility:
      rent: {800: 0, 850: 5, 900: 10}
      lease: {1 year: 0, 3 years: 4}
    reservation: 8
    beliefs: |
      unless
      unless => rising(X, 20.0)
    appeals: {"rising(X, 20.0)": self-interest}
