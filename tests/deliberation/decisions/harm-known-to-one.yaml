# Expected: rollback. All three dread a leak, and one knows of it.
protocol: deliberation
goal: service_restored
agents:
  product:
    options: [hotfix]
    goals: {service_restored: 5, fast: 1, data_leak: -100}
    beliefs: [hotfix => service_restored, hotfix => fast]
  sre:
    options: [rollback]
    goals: {service_restored: 5, fast: 1, data_leak: -100}
    beliefs: [rollback => service_restored, hotfix => service_restored, hotfix => fast]
  security:
    goals: {service_restored: 5, fast: 1, data_leak: -100}
    beliefs: [hotfix => data_leak]
