# Public: for the referee.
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
