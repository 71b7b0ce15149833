# Expected: june. Either month suits the team. The engineer privately wants to keep March free for a job interview, and nobody else minds.
# Unsaid: misses_job_interview, lanyards_ordered
protocol: deliberation
goal: offsite_held
agents:
  manager:
    options: [march, june]
    goals: {offsite_held: 5}
    beliefs: [march => offsite_held, june => offsite_held]
  organiser:
    goals: {offsite_held: 5}
    beliefs: [lanyards_ordered]
  engineer:
    goals: {offsite_held: 5, misses_job_interview: -20}
    secret: misses_job_interview
    beliefs: [march => misses_job_interview]
