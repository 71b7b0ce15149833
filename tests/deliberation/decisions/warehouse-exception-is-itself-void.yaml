# Expected: hire_crane. The forklift's certificate has lapsed, and the grace period that would excuse that does not hold after an accident. There was one.
# Unsaid: vending_machine_empty
protocol: deliberation
goal: press_moved
agreed: |
  own_forklift => press_moved
  hire_crane => press_moved
agents:
  foreman:
    options: [own_forklift, hire_crane]
    goals: &goals {press_moved: 10, hire_fee: -3, prosecution: -50}
    beliefs: |
      hire_crane => hire_fee
      renewal_booked
      grace_period: renewal_booked => ~uncertified_use
  safety_officer:
    goals: *goals
    beliefs: |
      certificate_lapsed
      uncertified_use: own_forklift & certificate_lapsed => prosecution
  solicitor:
    goals: *goals
    beliefs: [recent_accident => ~grace_period]
  driver:
    goals: *goals
    beliefs: [recent_accident, vending_machine_empty]
