# Expected: patch_roof. A roof terrace has the highest sum, thanks to one owner, but the other two would rather do nothing than pay for it. All three are content with a patch.
# Unsaid: bins_go_out_tuesday
protocol: deliberation
goal: leak_stopped
settings: {outcome: utility, veto: [middle_flat, ground_flat]}
agreed: |
  roof_terrace => leak_stopped
  patch_roof => leak_stopped
agents:
  top_flat:
    options: [roof_terrace]
    goals: {leak_stopped: 5, private_garden: 100}
    beliefs: [roof_terrace => private_garden]
  middle_flat:
    options: [patch_roof]
    goals: &below {leak_stopped: 5, large_levy: -12}
    beliefs: [roof_terrace => large_levy]
  ground_flat:
    goals: *below
    beliefs: [bins_go_out_tuesday]
