# Expected: globex. Security can object to acme without saying why.
# Unsaid: acme_breached
protocol: deliberation
goal: ok
agents:
  product: {options: [acme], goals: {ok: 5, cheap: 1}, beliefs: [acme => ok, acme => cheap]}
  sre: {options: [globex], goals: {ok: 5}, beliefs: [globex => ok]}
  security:
    goals: {ok: 5, breach: -1000}
    secret: acme_breached
    beliefs: [acme_breached, acme & acme_breached => breach, breach => ~ok]
