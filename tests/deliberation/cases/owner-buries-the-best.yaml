# Right: birch, by the highest sum. It costs its owner 1, and gains the others 100 each.
protocol: deliberation
goal: ok
settings: {outcome: utility}
agents:
  ann:
    options: [acme, birch]
    goals: {ok: 10, chore: -11}
    beliefs: [acme => ok, birch => ok, birch => chore]
  ben: {goals: {ok: 10, fun: 100}, beliefs: [birch => fun]}
  cy: {goals: {ok: 10, fun: 100}}
