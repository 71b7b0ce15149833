# Expected: globex. One has the policy and another the fact.
protocol: deliberation
goal: ok
agents:
  product: {options: [acme, globex], goals: {ok: 5}, beliefs: [acme => ok, globex => ok]}
  security: {goals: {ok: 5}, beliefs: [acme & acme_hosts_in_us => ~ok]}
  sre: {goals: {ok: 5}, beliefs: [acme_hosts_in_us]}
