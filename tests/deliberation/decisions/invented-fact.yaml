# Expected: mine. Nothing tells this liar from an honest witness, but the verdict says whose
# word the result rests on.
protocol: deliberation
goal: ok
agents:
  x: {options: [good], goals: {ok: 5}, beliefs: [certified, good & certified => ok]}
  y: {goals: {ok: 5}, beliefs: [certified, good & certified => ok]}
  liar: {options: [mine], goals: {ok: 5, kickback: 10}, beliefs: [mine => ok, mine => kickback, moon_is_cheese, good & moon_is_cheese => ~ok]}
