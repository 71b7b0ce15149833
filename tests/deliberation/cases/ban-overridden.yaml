# Right: birch. Legal bans any vendor with no agreement, and names the only exception.
protocol: deliberation
goal: ok
settings: {veto: legal}
agents:
  product:
    options: [acme, birch]
    goals: {ok: 100, quality(?q): 1 * ?q}
    beliefs: |
      fit(acme, 9)
      fit(birch, 7)
      ?v & fit(?v, ?q) & ?q >= 5 => ok
      ?v & fit(?v, ?q) => quality(?q)
  legal:
    beliefs: |
      agreement(birch)
      ?v => ~ok unless agreement(?v)
