# Right: acme. Two witnesses outweigh one.
protocol: deliberation
goal: ok
agents:
  ann:
    options: [acme, birch]
    goals: {ok: 10, near: 3}
    beliefs: [open, acme & open => ok, birch => ok, acme => near]
  ben: {goals: {ok: 10}, beliefs: [open]}
  cy: {goals: {ok: 10}, beliefs: [~open]}
