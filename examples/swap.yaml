# Four workshops each own a machine, and each issue is who will have it. No two of them gain by a
# trade of their own, but all four gain if the machines go round.
protocol: bargaining
issues:
  lathe: [ada, bo, cy, dee]
  kiln: [ada, bo, cy, dee]
  loom: [ada, bo, cy, dee]
  press: [ada, bo, cy, dee]
agents:                     # a machine is worth something only to the one that has it
  ada:
    utility: {lathe: {ada: 4}, kiln: {ada: 9}, press: {ada: 1}}
    reservation: 4          # with no deal, ada keeps the lathe
  bo:
    utility: {kiln: {bo: 5}, loom: {bo: 8}, lathe: {bo: 2}}
    reservation: 5
  cy:
    utility: {loom: {cy: 3}, press: {cy: 7}, kiln: {cy: 1}}
    reservation: 3
  dee:
    utility: {press: {dee: 4}, lathe: {dee: 10}, loom: {dee: 2}}
    reservation: 4
