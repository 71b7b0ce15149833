# Expected: lake_cabin. The parents begin by favouring the seaside, but its beach is closed and the lake is fit for swimming. Knowing that, all three put the cabin first.
# Unsaid: homework_done
protocol: deliberation
goal: holiday_booked
settings: {outcome: unanimous}
agreed: |
  seaside => holiday_booked
  lake_cabin => holiday_booked
agents:
  mother:
    options: [seaside]
    goals: {holiday_booked: 5, swimming: 4}
    beliefs: |
      beach_swim: seaside => swimming
      lake_is_clean
  father:
    goals: {holiday_booked: 5, swimming: 2}
    beliefs: |
      seaside => swimming
      lake_cabin & lake_is_clean => swimming
  daughter:
    options: [lake_cabin]
    goals: {holiday_booked: 5, canoeing: 3}
    beliefs: |
      lake_cabin => canoeing
      beach_closed
      beach_closed => ~beach_swim
      homework_done
