# Private: for this agent's host alone.
protocol: deliberation
agents:
- ann
- ben
- cleo
goal: restored
agreed:
- hotfix => restored
- rollback => restored
settings:
  inquiry: true
  quorum: everyone
admission:
  conversation: outvoted-142a21eb
  referee: referee@localhost
  jids:
    ann: ann@localhost
    ben: ben@localhost
    cleo: cleo@localhost
agent: ann
brief:
  beliefs:
  - hotfix => feature
  options:
  - hotfix
  goals:
    restored: 5.0
    feature: 2.0
