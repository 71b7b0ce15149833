# What all three know favours north. What each knows alone, put together, favours south.
protocol: deliberation
goal: new_depot
agreed: |
  north => new_depot
  south => new_depot
agents:
  logistics:
    options: [north, south]
    goals: &goals {new_depot: 10, low_rent: 2, rail_link: 3, flooding: -6}
    beliefs: |
      north => low_rent
      siding_planned
      river_rose_last_spring => wet_ground
  estates:
    goals: *goals
    beliefs: |
      north => low_rent
      river_rose_last_spring
      south & siding_planned & siding_funded => rail_link
  finance:
    goals: *goals
    beliefs: |
      north => low_rent
      siding_funded
      north & wet_ground => flooding
      canteen_is_dear
