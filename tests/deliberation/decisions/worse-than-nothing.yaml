# Expected: no decision. Two of three put the only option at -95.
protocol: deliberation
goal: service_restored
agents:
  product: {options: [drop_db], goals: {service_restored: 5}, beliefs: [drop_db => service_restored]}
  sre: {goals: {service_restored: 5, data_loss: -100}, beliefs: [drop_db => data_loss]}
  security: {goals: {service_restored: 5, data_loss: -100}, beliefs: [drop_db => data_loss]}
