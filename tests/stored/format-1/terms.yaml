# Public: for the referee.
protocol: deliberation
agents:
- ann
- ben
- cleo
goal: enjoy_food
admission:
  conversation: dinner-b0b0de86
  referee: referee@localhost
  jids:
    ann: ann@localhost
    ben: ben@localhost
    cleo: cleo@localhost
