# Expected: field_reserve. Everyone accepts the league rule that a red card means a ban, and the secretary knows that the striker got one. The coach's hope that an apology will do changes nothing.
# Unsaid: kit_washed
protocol: deliberation
goal: valid_lineup
agreed: |
  league_match
  league_match & sent_off(striker) -> banned(striker)
  field_striker & banned(striker) -> ~valid_lineup
agents:
  coach:
    options: [field_striker, field_reserve]
    goals: &goals {valid_lineup: 10, more_goals: 3}
    beliefs: |
      field_striker => valid_lineup
      field_reserve => valid_lineup
      field_striker => more_goals
      apologised(striker)
      apologised(striker) => ~banned(striker)
  captain:
    attitude: credulous
    goals: *goals
    beliefs: [field_striker => more_goals, kit_washed]
  secretary:
    goals: *goals
    beliefs: [sent_off(striker)]
