# A committee books a venue. The treasurer takes nobody's word, and has a reason she cannot give.
protocol: deliberation
goal: good_conference
agents:
  chair:
    options: [castle]
    goals: {good_conference: 5}
    beliefs: |
      step_free_access
      castle & step_free_access => good_conference
  treasurer:
    attitude: sceptical
    options: [campus]
    goals: {good_conference: 5, deficit: -9, low_cost: 2}
    secret: sponsor_leaving
    beliefs: |
      sponsor_leaving
      castle & sponsor_leaving => deficit
      deficit => ~good_conference
      free_lecture_halls
      campus & free_lecture_halls => good_conference
      campus & free_lecture_halls => low_cost
  secretary:
    options: [library]
    goals: {good_conference: 5}
    beliefs: |
      lift_out_of_order
      lift_out_of_order => ~step_free_access
      near_station
      library & near_station => good_conference
words:
  good_conference: we will have a good conference
  step_free_access: there is step-free access
  deficit: we will make a loss
  low_cost: the cost is low
  free_lecture_halls: the lecture halls are free
  lift_out_of_order: the lift is out of order
  near_station: it is near the station
  ~step_free_access: there is no step-free access
