# Expected: island. The strike would stop the ferry trip, but the school's boat is a private charter that the strike does not touch. All prefer the island.
# Unsaid: reports_due
protocol: deliberation
goal: trip_goes_ahead
agents:
  teacher:
    options: [island, museum]
    goals: &goals {trip_goes_ahead: 10, see_puffins: 4}
    beliefs: |
      by_boat: island => trip_goes_ahead
      museum => trip_goes_ahead
      island => see_puffins
      reports_due
  parent:
    goals: *goals
    beliefs: |
      ferry_strike
      no_sailing: ferry_strike => ~by_boat
  harbour_master:
    goals: *goals
    beliefs: [private_charter => ~no_sailing]
  bursar:
    goals: *goals
    beliefs: [private_charter]
