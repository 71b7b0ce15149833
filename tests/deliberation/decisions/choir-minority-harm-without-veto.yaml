# Expected: tuesday. Three of four prefer Tuesday. The tenor would rather not rehearse than pay a babysitter, but has no veto and is outvoted.
# Unsaid: piano_tuned
protocol: deliberation
settings: {veto: nobody}
goal: extra_rehearsal
agreed: |
  tuesday => extra_rehearsal
  saturday => extra_rehearsal
agents:
  tenor:
    options: [saturday]
    goals: {extra_rehearsal: 2, babysitter_needed: -3}
    beliefs: [tuesday => babysitter_needed]
  soprano:
    options: [tuesday]
    goals: &most {extra_rehearsal: 5, weekend_free: 4}
    beliefs: [tuesday => weekend_free]
  alto:
    goals: *most
    beliefs: [tuesday => weekend_free, piano_tuned]
  bass:
    goals: *most
    beliefs: [tuesday => weekend_free]
