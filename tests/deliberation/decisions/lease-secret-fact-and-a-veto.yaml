# Expected: one_year_lease. The director knows of a confidential merger that would leave a long lease as a dead weight, and can veto it without saying why.
# Unsaid: merger_agreed, carpet_is_worn
protocol: deliberation
goal: premises_secured
settings: {veto: [director]}
agents:
  facilities:
    options: [ten_year_lease, one_year_lease]
    goals: &staff {premises_secured: 10, discount: 3}
    beliefs: |
      ten_year_lease => premises_secured
      one_year_lease => premises_secured
      ten_year_lease => discount
      carpet_is_worn
  accountant:
    goals: *staff
    beliefs: [ten_year_lease => discount]
  director:
    goals: {premises_secured: 10, discount: 3, empty_building: -80}
    secret: merger_agreed
    beliefs: [merger_agreed, ten_year_lease & merger_agreed => empty_building]
