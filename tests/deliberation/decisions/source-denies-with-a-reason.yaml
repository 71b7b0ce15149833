# Expected: rent. Only finance may speak to the cost, and it has a quote.
protocol: deliberation
goal: van_available
settings: {sources: {dear: finance}}
agents:
  driver:
    options: [buy, rent]
    goals: &goals {van_available: 5, own_livery: 3, overspend: -20}
    beliefs: |
      buy => van_available
      rent => van_available
      buy => own_livery
      buy & dear => overspend
      ~dear
  dispatcher: {goals: *goals, beliefs: [~dear]}
  finance: {goals: *goals, beliefs: [high_quote, high_quote => dear]}
