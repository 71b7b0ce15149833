# Expected: outer_passage. The captain decides, and learns from the crew that the strait is too shallow on this tide to leave a safe margin. The crew's wish to be home early does not count.
# Unsaid: galley_low_on_tea
protocol: deliberation
goal: reach_port
settings: {outcome: authority, authority: captain}
agreed: |
  strait => reach_port
  outer_passage => reach_port
agents:
  mate:
    options: [strait, outer_passage]
    goals: &crew {reach_port: 10, home_early: 3}
    beliefs: [strait => home_early, fully_laden]
  navigator:
    goals: *crew
    beliefs: [strait => home_early, low_tide]
  cook:
    goals: *crew
    beliefs: [galley_low_on_tea]
  captain:
    goals: {reach_port: 10, home_early: 1, thin_margin: -6}
    beliefs: [strait & fully_laden & low_tide => thin_margin]
