# Expected: no decision. The heirs must all agree. Two want to sell and would hate to be landlords, and the third would rather do nothing than lose the house.
# Unsaid: clock_needs_winding
protocol: deliberation
goal: estate_settled
settings: {outcome: unanimous}
agreed: |
  sell_house => estate_settled
  let_house => estate_settled
agents:
  eldest:
    options: [sell_house]
    goals: &sellers {estate_settled: 4, cash_now: 5, landlord_duties: -10}
    beliefs: [sell_house => cash_now, let_house => landlord_duties]
  middle:
    goals: *sellers
    beliefs: [sell_house => cash_now, clock_needs_winding]
  youngest:
    options: [let_house]
    goals: {estate_settled: 4, family_home_lost: -20}
    beliefs: [sell_house => family_home_lost]
