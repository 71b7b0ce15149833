# Expected: repair_oven. A new oven needs three-phase power, which the shop lacks, so it would mean rewiring and weeks of closure. The links alternate between the two partners.
# Unsaid: rye_sells_well, awning_faded
protocol: deliberation
goal: baking_again
agents:
  baker:
    options: [new_oven]
    goals: &goals {baking_again: 10, bigger_batches: 3, shut_for_weeks: -20}
    beliefs: |
      new_oven => baking_again
      new_oven => bigger_batches
      new_oven => needs_three_phase
      rewiring => shut_for_weeks
      single_phase_supply
      rye_sells_well
  shopkeeper:
    options: [repair_oven]
    goals: *goals
    beliefs: |
      repair_oven => baking_again
      needs_three_phase & single_phase_supply => rewiring
      awning_faded
