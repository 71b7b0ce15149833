# Expected: no decision. It stays so when security's strategy fails.
protocol: deliberation
goal: ok
settings: {outcome: status}
agents:
  product: {options: [acme], goals: {ok: 5}, beliefs: [acme => ok]}
  security: {goals: {ok: 5}, beliefs: [breached, acme & breached => ~ok]}
