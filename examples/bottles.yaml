# A brewery buys pallets of bottles. Each side works out what a deal is worth from the issues, and
# the brewery has two requirements that no price makes up for.
protocol: bargaining
settings: {rounds: 12}
issues:
  unit_price: {from: 40, to: 120, step: 0.5}
  volume: [400, 700, 1000]
  delivery: {from: 2030-03-01, to: 2030-05-31, step: 7}
  glass: [brown, green]
agents:
  brewery:
    constants: {value: 95}
    worth: volume * (value - unit_price)
    requires:
      within budget: volume * unit_price <= 60000
      in time: delivery <= 2030-04-30
    reservation: 4000
  glassworks:
    worth: volume * (unit_price - 62) - 40 * (2030-05-31 - delivery)
    utility: {glass: {brown: 0, green: -500}}
    reservation: 2000
