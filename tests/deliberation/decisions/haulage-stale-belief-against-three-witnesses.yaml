# Expected: bridge_route. The dispatcher still thinks that the bridge is shut, but three drivers say it is open. It is the shorter way, and everyone wants to save fuel.
# Unsaid: radio_crackles
protocol: deliberation
goal: load_delivered
agents:
  dispatcher:
    options: [ring_road]
    goals: &goals {load_delivered: 10, fuel_saved: 3}
    beliefs: |
      ~bridge_open
      ring_road => load_delivered
      bridge_route & ~bridge_open => ~load_delivered
  day_driver:
    options: [bridge_route]
    goals: *goals
    beliefs: |
      bridge_open
      bridge_route & bridge_open => load_delivered
      bridge_route & bridge_open => fuel_saved
  night_driver:
    goals: *goals
    beliefs: [bridge_open, radio_crackles]
  relief_driver:
    goals: *goals
    beliefs: [bridge_open]
