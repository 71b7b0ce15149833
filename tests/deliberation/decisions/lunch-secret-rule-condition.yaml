# Expected: noodle_bar. The guest is pregnant and has not told anyone. She needs to ask only whether the set menu is raw; it is, and her colleagues are happy with either place.
# Unsaid: pregnant, meeting_at_three
protocol: deliberation
goal: lunch_together
agents:
  host:
    options: [oyster_bar, noodle_bar]
    goals: {lunch_together: 5}
    beliefs: [oyster_bar => lunch_together, noodle_bar => lunch_together]
  regular:
    goals: {lunch_together: 5}
    beliefs: [set_menu_is_raw, meeting_at_three]
  guest:
    goals: {lunch_together: 5, health_risk: -30}
    secret: pregnant
    beliefs: [pregnant, oyster_bar & set_menu_is_raw & pregnant => health_risk]
