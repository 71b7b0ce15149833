# A negotiation: 2 to 20 parties settle several issues, by offers and arguments.
# Run it with `moot run FILE`. `moot protocols bargaining` lists the acts and rules.
protocol: bargaining
settings: {rounds: 10}                  # how many offers each may make
issues:                                 # public: values, or a range such as {from: 1, to: 9}
  rent: [800, 850, 900]
  lease: [1 year, 3 years]
agents:                                 # each section is private to its agent
  tenant:
    utility:                            # a proposal is worth the sum of its values
      rent: {800: 10, 850: 5, 900: 0}
      lease: {1 year: 2, 3 years: 0}
    reservation: 6                      # what it is worth to leave with no deal
    when:                               # added while the tenant believes this claim
      rents_rising: {utility: {lease: {3 years: 5}}}
  landlord:
    utility:
      rent: {800: 0, 850: 5, 900: 10}
      lease: {1 year: 0, 3 years: 4}
    reservation: 8
    beliefs: |
      new_tram_line
      new_tram_line => rents_rising
    appeals: {rents_rising: self-interest}
