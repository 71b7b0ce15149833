# Finance bargains with one of these vendors. tender.py replaces its reservation value.
protocol: bargaining
issues: {price: {from: 60000, to: 140000, step: 500}}
agents:
  finance: {utility: {price: {60000: -60000, 140000: -140000}}, reservation: -125000}
  acme: {utility: &price {price: {60000: 60000, 140000: 140000}}, reservation: 75000}
  globex: {utility: *price, reservation: 95000}
  initech: {utility: *price, reservation: 90000}
  umbrella: {utility: *price, reservation: 120000}
