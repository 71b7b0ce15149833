# The asker wants one of two spanners. Is it worth saying which, or may the lender just ask?
protocol: planning
plan: borrow
facts:
  wants_car: asker  # only the asker knows; if false, it wants the bike spanner
rules:
  borrow:
    decomposition: [[ask_clearly, lend], [ask_ambiguously, respond]]
  ask_clearly:
    decomposition: [[ask_car_spanner], [ask_bike_spanner]]
  respond:
    decomposition: [[lend], [clarify, answer, lend]]
  answer:
    decomposition: [[answer_car], [answer_bike]]
  lend:
    decomposition: [[lend_car_spanner], [lend_bike_spanner]]
  ask_car_spanner: {by: asker, precondition: bel(wants_car), cost: 10}
  ask_bike_spanner: {by: asker, precondition: bel(~wants_car), cost: 10}
  ask_ambiguously: {by: asker, cost: 5}
  clarify: {by: lender, cost: 3}
  answer_car: {by: asker, precondition: bel(wants_car), cost: 1}
  answer_bike: {by: asker, precondition: bel(~wants_car), cost: 1}
  lend_car_spanner: {by: lender, cost: 10, reward: {wants_car: 100, ~wants_car: 80}}
  lend_bike_spanner: {by: lender, cost: 10, reward: {wants_car: 80, ~wants_car: 100}}
agents:
  asker:
    beliefs:
      1: {wants_car: true}
      3: {wants_car: 0.5}  # what it takes the lender's estimate to be
  lender:
    beliefs:
      2: {wants_car: 0.5}
words:  # optional: how facts and acts read
  wants_car: the asker wants the car spanner
  borrow: the loan of a spanner
  ask_ambiguously: asking vaguely
  ask_car_spanner: asking for the car spanner
  ask_bike_spanner: asking for the bike spanner
  clarify: asking which
  answer_car: naming the car spanner
  answer_bike: naming the bike spanner
  lend_car_spanner: lending the car spanner
  lend_bike_spanner: lending the bike spanner
  do(ask_ambiguously): asks for "the spanner", without saying which
  do(ask_car_spanner): asks for the car spanner
  do(ask_bike_spanner): asks for the bike spanner
  do(clarify): asks which one
  do(answer_car): says that it means the car spanner
  do(answer_bike): says that it means the bike spanner
  do(lend_car_spanner): lends the car spanner
  do(lend_bike_spanner): lends the bike spanner
