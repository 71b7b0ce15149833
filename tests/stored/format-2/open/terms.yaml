# Public: for the referee.
protocol: deliberation
agents:
- ann
- ben
- cleo
words:
  enjoy_food: we will enjoy the food
  tasty_pizza: the pizza is tasty
  short_walk: it is a short walk
  steak_on_menu: steak is on the menu
  best_steaks: they have the best steaks
  menu_never_changed: the menu has never changed
  dull_topping: the toppings are dull
  good_beer: the beer is good
  great_seafood: the seafood is great
goal: enjoy_food
settings:
  inquiry: true
  quorum: everyone
admission:
  conversation: open
  referee: referee@localhost
  jids:
    ann: ann@localhost
    ben: ben@localhost
    cleo: cleo@localhost
