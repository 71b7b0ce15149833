# Expected: rain_tanks. Three members make a quorum, but all five are present, and the last two know between them that a borehole would draw polluted water.
# Unsaid: gate_code_changed
protocol: deliberation
goal: plots_watered
settings: {quorum: 3}
agreed: |
  borehole => plots_watered
  rain_tanks => plots_watered
agents:
  chair:
    options: [borehole, rain_tanks]
    goals: &goals {plots_watered: 10, drought_proof: 3, tainted_crops: -50}
    beliefs: [borehole => drought_proof]
  secretary:
    goals: *goals
    beliefs: [borehole => drought_proof, gate_code_changed]
  treasurer:
    goals: *goals
    beliefs: [borehole => drought_proof]
  chemist:
    goals: *goals
    beliefs: [former_gasworks => polluted_ground, borehole & polluted_ground => tainted_crops]
  oldest_member:
    goals: *goals
    beliefs: [former_gasworks]
