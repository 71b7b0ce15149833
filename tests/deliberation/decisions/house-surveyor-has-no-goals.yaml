# Expected: terrace. The surveyor wants nothing, but knows that the cottage is subsiding, which both buyers dread. The second buyer has no beliefs at all.
# Unsaid: ladder_left_in_van
protocol: deliberation
goal: home_bought
agents:
  first_buyer:
    options: [cottage, terrace]
    goals: {home_bought: 10, garden: 3, ruinous_repairs: -40}
    beliefs: |
      cottage => home_bought
      terrace => home_bought
      cottage => garden
  second_buyer:
    goals: {home_bought: 10, garden: 1, ruinous_repairs: -40}
  surveyor:
    beliefs: |
      stepped_cracks
      stepped_cracks => subsidence
      cottage & subsidence => ruinous_repairs
      ladder_left_in_van
