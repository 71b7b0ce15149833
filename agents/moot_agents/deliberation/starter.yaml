# A deliberation: each party says what it requires, and the best option that suits all is chosen.
# Run it with `moot run FILE`. `moot protocols deliberation` lists the acts and rules.
protocol: deliberation
question: How should we get to the conference?

agents:                     # each section is private to its agent
  traveller:
    options: [plane, car, train]      # what it may propose, or {table: routes.csv}
    tables:                           # rows, as here, or files: [routes.csv]
      - {route: plane, hours: 2, arrival: "08:15"}
      - {route: car, hours: 4, arrival: "08:45"}
      - {route: train, hours: 5, arrival: "08:30"}
    worth: -hours                     # the highest first, so the quickest
    requires:                         # an option must be shown to meet each of these
      arrives in time: arrival <= 09:00
      is reliable: not delayed        # no table has this, so it is a claim about the option
  office:
    tables:
      - {route: plane, item: ticket, cost: 240}
      - {route: plane, item: taxi, cost: 70}
      - {route: car, item: fuel, cost: 90}
      - {route: train, item: ticket, cost: 120}
    secret: [cost]                    # it answers tests of this column, but tells no value
    requires:
      within budget: sum(cost) <= 300
    # One formula a line: a fact, `~` for not, or a rule such as `a & b => c`.
    beliefs: |
      roadworks
      roadworks => delayed(car)
