protocol: auction
lot: a longcase clock
increment: 50
agents:
  ann: {limit: 200}
  ben: {limit: 320}
  cleo: {limit: 120}
