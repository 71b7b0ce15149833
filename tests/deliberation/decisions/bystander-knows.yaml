# Expected: b. z has no stake, but knows what the others dread.
protocol: deliberation
goal: ok
agents:
  x: {options: [a], goals: {ok: 5, outage: -100}, beliefs: [a => ok, outage => ~ok]}
  y: {options: [b], goals: {ok: 5, outage: -100}, beliefs: [b => ok, outage => ~ok]}
  z: {goals: {ok: 5}, beliefs: [a => outage]}
