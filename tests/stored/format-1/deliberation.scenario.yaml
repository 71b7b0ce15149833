# A deliberation: agents argue over what to do, and one option is chosen.
# Run it with `moot run FILE`. `moot protocols deliberation` lists the acts and rules.
protocol: deliberation
goal: arrive_on_time        # an argument for an option must show that it achieves this

agreed: |                   # known to all; these facts cannot be questioned
  monday

settings:
  relevance: weak           # weak, strong or none
  outcome: status           # status, vote, unanimous or authority

agents:                     # they speak in this order; each section is private to its agent
  driver:
    options: [car]          # what it may propose
    goals: {arrive_on_time: 5, door_to_door: 2}   # utilities; negative for what it would avoid
    # One formula a line: a fact, `~` for not, or a rule such as `a & b => c`.
    beliefs: |
      roads_clear
      car & roads_clear => arrive_on_time
      car => door_to_door
  commuter:
    options: [train]
    goals: {arrive_on_time: 5}
    attitude: cautious      # credulous, cautious or sceptical
    secret: [lost_licence]  # no move of this agent will mention it
    beliefs: |
      lost_licence
      trains_running
      train & trains_running => arrive_on_time
      roadworks
      monday & roadworks => ~roads_clear
