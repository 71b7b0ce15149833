# Expected: a. Four witnesses outweigh one.
protocol: deliberation
goal: ok
agents:
  p: {options: [a], goals: {ok: 5}, beliefs: [site_up, a & site_up => ok]}
  q: {goals: {ok: 5}, beliefs: [site_up]}
  r: {goals: {ok: 5}, beliefs: [site_up]}
  s: {goals: {ok: 5}, beliefs: [site_up]}
  stale: {goals: {ok: 5}, beliefs: [~site_up]}
