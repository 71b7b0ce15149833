# Right: no decision. Only a secret shows that ben would be broke.
# Unsaid: debt, broke
protocol: deliberation
goal: ok
settings: {veto: ben}
agents:
  ann:
    options: [cruise]
    goals: {ok: 1}
    beliefs: [cruise => ok, "cat(?x) => purrs(?x)"]
  ben:
    goals: {ok: 1}
    secret: debt
    beliefs: [debt, debt & cruise => broke, broke => ~ok]
