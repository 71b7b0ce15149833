# The hotfix has the highest sum, though cleo scores it below zero.
protocol: deliberation
goal: restored
settings: {outcome: utility}
agreed: [hotfix => restored, rollback => restored]
agents:
  ann:
    options: [hotfix]
    goals: {restored: 5, feature: 12}
    beliefs: [hotfix => feature]
  ben:
    options: [rollback]
    goals: {restored: 5, feature: 1}
  cleo:
    goals: {restored: 5, leak: -9}
    beliefs: [hotfix => leak]
