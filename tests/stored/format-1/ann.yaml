# Private: for this agent's host alone.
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
agent: ann
brief:
  options:
  - pizzeria
  goals:
    enjoy_food: 5.0
    short_walk: 2.0
  beliefs:
  - tasty_pizza
  - pizzeria & tasty_pizza => enjoy_food
  - pizzeria => short_walk
  - ~steak_on_menu
  - ~steak_on_menu => ~best_steaks
