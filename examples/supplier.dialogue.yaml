# The plant and the supplier of supplier.yaml, in a dialogue that uses every act but withdraw.
protocol: bargaining
agents: [plant, supplier]
issues:
  price: [900, 950, 1000, 1050, 1100]
  warranty: [1 year, 2 years, 5 years]
  delivery: [4 weeks, 8 weeks]
moves:
  - {by: plant, act: open}
  - {by: supplier, act: question, about: urgent}
  - {by: plant, act: assert, about: urgent}
  - {by: supplier, act: request, proposal: {price: "?", warranty: "?", delivery: 4 weeks}}
  - {by: plant, act: offer, proposal: {price: 950, warranty: 5 years, delivery: 4 weeks}}
  - {by: supplier, act: offer, proposal: {price: 1050, warranty: 1 year, delivery: 4 weeks}}
  # The rejection marks a conflict, and the challenge asks for its cause
  - {by: plant, act: reject}
  - {by: supplier, act: challenge}
  - by: plant
    act: assert
    prefer: [{warranty: 5 years}, {warranty: 1 year}]
    about: unreliable
    because: [seals_failed_in_trial, "trial: seals_failed_in_trial => unreliable"]
  # A dispute over that cause, then offers backed by arguments
  - {by: supplier, act: assert, about: ~trial, because: [seal_redesigned, seal_redesigned => ~trial]}
  - {by: plant, act: challenge, about: seal_redesigned}
  - by: supplier
    act: assert
    about: seal_redesigned
    because: [new_datasheet, new_datasheet => seal_redesigned]
  - {by: plant, act: retract, about: unreliable}
  - by: supplier
    act: appeal
    kind: prevailing-practice
    about: two_years_is_standard
    proposal: {price: 1050, warranty: 2 years, delivery: 4 weeks}
  - by: plant
    act: threaten
    will: call_for_tenders
    proposal: {price: 950, warranty: 2 years, delivery: 4 weeks}
  - {by: supplier, act: promise, will: spare_seals, wants: sole_supplier}
  - {by: plant, act: refuse}
  - {by: supplier, act: promise, will: spare_seals, wants: reference_visit}
  - {by: plant, act: accept}
  - by: supplier
    act: reward
    will: free_training
    proposal: {price: 1000, warranty: 2 years, delivery: 4 weeks}
  - {by: plant, act: accept}
  - {by: supplier, act: close}
