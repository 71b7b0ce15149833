# Expected: lease_van. Three volunteers think the grant has been paid, but only the treasurer may speak to that, and says it has not. Without it the van cannot be bought.
# Unsaid: raffle_on_friday
protocol: deliberation
goal: meals_delivered
settings: {sources: {paid: [treasurer]}}
agents:
  coordinator:
    options: [buy_van, lease_van]
    goals: &goals {meals_delivered: 10, monthly_fee: -2}
    beliefs: |
      paid(grant)
      buy_van & paid(grant) => meals_delivered
      lease_van => meals_delivered
      lease_van => monthly_fee
  driver:
    goals: *goals
    beliefs: [paid(grant), raffle_on_friday]
  cook:
    goals: *goals
    beliefs: [paid(grant)]
  treasurer:
    goals: *goals
    beliefs: [~paid(grant)]
