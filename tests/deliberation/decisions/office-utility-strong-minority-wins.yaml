# Expected: ground_floor. Three colleagues slightly like the view upstairs, while the fourth, who has a bad knee, gains far more from having no stairs. The sums are 32 to 23.
# Unsaid: plants_need_water
protocol: deliberation
goal: team_seated
settings: {outcome: utility}
agreed: |
  top_floor => team_seated
  ground_floor => team_seated
agents:
  designer:
    options: [top_floor]
    goals: &lukewarm {team_seated: 5, view: 1}
    beliefs: [top_floor => view]
  developer:
    goals: *lukewarm
    beliefs: [top_floor => view, plants_need_water]
  tester:
    goals: *lukewarm
    beliefs: [top_floor => view]
  analyst:
    options: [ground_floor]
    goals: {team_seated: 5, spares_knee: 12}
    beliefs: [ground_floor => spares_knee]
