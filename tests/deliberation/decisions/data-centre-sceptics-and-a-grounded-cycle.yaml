# Expected: shed_load. Heat and throttling feed each other, and a failed chiller has started the loop, so waiting ends in an outage. Nobody has cause to doubt any of it, sceptical or not.
# Unsaid: badge_reader_slow
protocol: deliberation
goal: shift_handled
agreed: |
  wait_for_morning => shift_handled
  shed_load => shift_handled
agents:
  duty_manager:
    attitude: sceptical
    options: [wait_for_morning, shed_load]
    goals: &goals {shift_handled: 5, batch_delayed: -2, outage: -50}
    beliefs: |
      shed_load => batch_delayed
      wait_for_morning & backlog_growing => outage
  operator:
    attitude: sceptical
    goals: *goals
    beliefs: [racks_hot => throttling, backlog_growing => racks_hot]
  developer:
    attitude: credulous
    goals: *goals
    beliefs: [throttling => backlog_growing, badge_reader_slow]
  technician:
    goals: *goals
    beliefs: [chiller_failed, chiller_failed => racks_hot]
