# Expected: no decision. Two members assume that the pass is open, but the guide has seen today's avalanche notice, which closes it. The only trip on offer needs the pass.
# Unsaid: skis_waxed
protocol: deliberation
goal: day_on_the_slopes
agents:
  organiser:
    options: [drive_to_resort]
    goals: &goals {day_on_the_slopes: 6}
    beliefs: [pass_open, drive_to_resort & pass_open => day_on_the_slopes]
  driver:
    attitude: credulous
    goals: *goals
    beliefs: [pass_open, skis_waxed]
  guide:
    goals: *goals
    beliefs: [avalanche_notice, avalanche_notice => ~pass_open]
