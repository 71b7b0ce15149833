# A bottling plant buys 40 pumps. Their seals failed in a trial, so it wants a five-year warranty,
# which the supplier cannot afford. Offers alone do not close that gap, but an argument does.
protocol: bargaining
settings: {rounds: 6}
issues:
  price: [900, 950, 1000, 1050, 1100]         # euros a pump
  warranty: [1 year, 2 years, 5 years]
  delivery: [4 weeks, 8 weeks]
agents:
  plant:
    utility:                                  # thousands of euros, as all figures below
      price: {900: 10, 950: 8, 1000: 6, 1050: 4, 1100: 2}
      warranty: {1 year: 0, 2 years: 1, 5 years: 2}
      delivery: {4 weeks: 3, 8 weeks: 0}
    reservation: 8                            # a rival's quote
    beliefs: |
      seals_failed_in_trial
      trial: seals_failed_in_trial => unreliable
      rival_quote
    secret: rival_quote
    when:
      unreliable:                             # it would pay for repairs that no warranty covers
        utility:
          warranty: {1 year: -9, 2 years: -7}
      two_years_is_standard:                  # then the rival will give no longer warranty either
        reservation: -0.5
    deeds: {free_training: 1}
  supplier:
    utility:
      price: {900: 4, 950: 6, 1000: 8, 1050: 10, 1100: 12}
      warranty: {1 year: 0, 2 years: -1, 5 years: -7}
      delivery: {4 weeks: -1, 8 weeks: 0}
    reservation: 5.5
    beliefs: |
      seal_redesigned
      seal_redesigned => ~trial
      two_years_is_standard
    appeals: {two_years_is_standard: prevailing-practice}
    rewards: free_training
    deeds: {free_training: -0.5}
words:                                        # optional: how each atom reads
  unreliable: the pumps are unreliable
  seals_failed_in_trial: the seals failed in the trial
  seal_redesigned: the seal has been redesigned
  two_years_is_standard: two years is the standard warranty
