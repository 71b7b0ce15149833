# Expected: rollback. The vote ties, and security would rather do nothing than hotfix.
protocol: deliberation
goal: service_restored
agents:
  product:
    options: [hotfix]
    goals: {service_restored: 5, keep_feature: 1}
    beliefs: [hotfix => service_restored, hotfix => keep_feature]
  sre:
    options: [rollback]
    goals: {service_restored: 5}
    beliefs: [rollback => service_restored, hotfix => service_restored]
  security:
    goals: {service_restored: 5, data_leak: -100}
    beliefs: [hotfix => data_leak]
