# Expected: top_field. Snow is melting, so the river will rise, the meadow will flood and seed sown there will rot. Each link lies with a different agent.
# Unsaid: tractor_due_service, book_mechanic, diesel_is_dear
protocol: deliberation
goal: barley_sown
agreed: |
  river_meadow => barley_sown
  top_field => barley_sown
agents:
  farmer:
    options: [river_meadow, top_field]
    goals: &goals {barley_sown: 10, short_drive: 2, seed_rots: -30}
    beliefs: |
      river_meadow => short_drive
      tractor_due_service
      tractor_due_service => book_mechanic
  agronomist:
    goals: *goals
    beliefs: [river_meadow & meadow_will_flood => seed_rots]
  farmhand:
    goals: *goals
    beliefs: [river_will_rise => meadow_will_flood, diesel_is_dear]
  water_bailiff:
    goals: *goals
    beliefs: [snow_melting => river_will_rise]
  shepherd:
    goals: *goals
    beliefs: [snow_melting]
