protocol: bargaining
issues:
  unit price: {from: 10, to: 40, step: 0.5}
  volume: {from: 100, to: 2000, step: 50}
  delivery: {from: 2030-03-01, to: 2030-06-30}
agents:
  buyer:
    constants: {value: 30}
    worth: volume * (value - unit_price) - 10 * (delivery - 2030-03-01)
    requires:
      budget: volume * unit_price <= 30000
      in time: delivery <= 2030-05-15
    reservation: 1000
  seller:
    worth: volume * (unit_price - 18)
    requires:
      capacity: volume <= 25 * (delivery - 2030-03-01)
    reservation: 1000
    discount: 0.9
