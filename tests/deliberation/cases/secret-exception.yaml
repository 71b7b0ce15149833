# Right: birch. Finance has a price for it, and none for acme.
# Unsaid: price, 52000
protocol: deliberation
goal: ok
agents:
  buyer:
    options: [acme, birch]
    goals: {ok: 10, near: 1}
    beliefs: |
      acme => ok
      birch => ok
      acme => near
  finance:
    goals: {ok: 10}
    secret: price
    beliefs: |
      policy
      price(birch, 52000)
      ?v & price(?v, ?p) => quoted(?v)
      ?v & policy => ~ok unless quoted(?v)
