# Expected: mystery. All three books would do. Three of five members put the mystery first once they hear that the library has copies, and the other two are split.
# Unsaid: biscuits_bought
protocol: deliberation
goal: book_chosen
settings: {outcome: vote}
agreed: |
  epic => book_chosen
  poetry => book_chosen
  mystery => book_chosen
agents:
  historian:
    options: [epic]
    goals: {book_chosen: 5, learn_history: 3}
    beliefs: [epic => learn_history, library_has_copies]
  commuter:
    options: [poetry]
    goals: {book_chosen: 5, short_read: 3}
    beliefs: [poetry => short_read]
  student:
    options: [mystery]
    goals: {book_chosen: 5, free_to_borrow: 4, short_read: 1}
    beliefs: [mystery & library_has_copies => free_to_borrow]
  pensioner:
    goals: {book_chosen: 5, free_to_borrow: 4, learn_history: 1}
  host:
    goals: {book_chosen: 5, free_to_borrow: 2}
    beliefs: [biscuits_bought]
