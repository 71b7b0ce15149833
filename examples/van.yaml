# A baker buys a van. The price and the day of delivery are ranges, and worth is given in euros at a
# few points of each. The baker needs the van by the middle of April; the dealer would rather wait.
protocol: bargaining
settings: {rounds: 10}
issues:
  price: {from: 18000, to: 24000}
  delivery: {from: 2030-03-01, to: 2030-05-31}
  paint: [white, livery]
agents:
  baker:
    utility:
      price: {18000: 6000, 24000: 0}
      delivery: {2030-03-01: 2000, 2030-04-15: 1700, 2030-05-31: 0}
      paint: {white: 0, livery: 900}
    reservation: 3500
  dealer:
    utility:
      price: {18000: 0, 24000: 6000}
      delivery: {2030-03-01: -1200, 2030-05-31: 0}
      paint: {white: 0, livery: -400}
    reservation: 500
