# Two prefer the hotfix, to which cleo objects. The terms name no veto.
protocol: deliberation
goal: restored
agreed: [hotfix => restored, rollback => restored]
agents:
  ann:
    options: [hotfix]
    goals: {restored: 5, feature: 2}
    beliefs: [hotfix => feature]
  ben:
    options: [rollback]
    goals: {restored: 5, feature: 1}
  cleo:
    goals: {restored: 5, leak: -9}
    beliefs: [hotfix => leak]
