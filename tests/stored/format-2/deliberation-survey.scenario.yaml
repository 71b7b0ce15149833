# Over 25 options and two agents that rank them, so the stored transcript has surveys and polls.
protocol: deliberation
goal: housed
agents:
  ann:
    options: {table: deliberation-survey.csv}
    tables: [deliberation-survey.csv]
    goals: {housed: 100, roomy(?s): "?s"}
    beliefs: |
      ?v & size(?v, ?s) => housed
      ?v & size(?v, ?s) => roomy(?s)
  ben:
    goals: {housed: 100, bright: 5}
    beliefs: |
      ?v & sunny(?v) => bright
      sunny(f3)
      sunny(f11)
