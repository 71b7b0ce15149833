# Expected: no decision. The sponsor will sign if the headliner does, the headliner if tickets sell, and tickets will sell if there is a sponsor. Nothing starts that circle, so the deposit would buy nothing.
# Unsaid: logo_drawn
protocol: deliberation
goal: festival_held
agents:
  promoter:
    options: [book_stadium]
    goals: &goals {festival_held: 10, deposit_spent: -3}
    beliefs: |
      book_stadium & headliner_signs => festival_held
      sponsor_signs => tickets_sell
  booker:
    attitude: credulous
    goals: *goals
    beliefs: [tickets_sell => headliner_signs, logo_drawn]
  fundraiser:
    attitude: sceptical
    goals: *goals
    beliefs: [headliner_signs => sponsor_signs, book_stadium => deposit_spent]
