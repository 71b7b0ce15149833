protocol: bargaining
settings: {rounds: 8}
issues:
  price: {from: 900, to: 1100, step: 10}
  delivery: {from: 2030-03-01, to: 2030-03-31}
  freight: [road, rail]
agents:
  plant:
    utility:
      price: {900: 10, 1100: 0}
      delivery: {2030-03-01: 3, 2030-03-31: 0}
    reservation: 2
    beliefs: rival_quote
    secret: rival_quote
  supplier:
    utility:
      price: {900: 0, 1100: 10}
      freight: {road: 0, rail: 1}
    reservation: 3.25
  carrier:
    utility:
      delivery: {2030-03-01: 0, 2030-03-31: 3}
      freight: {road: 0, rail: 7}
    reservation: 1
