# Expected: buy_portrait. The old catalogue calls the portrait a copy and the pigment test says it is genuine. All have agreed that the test ranks higher, and a genuine portrait is the better buy.
# Unsaid: cafe_repainted
protocol: deliberation
goal: gallery_filled
settings: {strength: last-link, order: [[by_test, by_catalogue]]}
agreed: |
  buy_prints => gallery_filled
  buy_portrait => gallery_filled
agents:
  archivist:
    options: [buy_prints]
    goals: &goals {gallery_filled: 5, low_price: 2, masterpiece: 10}
    beliefs: |
      buy_prints => low_price
      listed_as_copy
      by_catalogue: listed_as_copy => ~genuine
  curator:
    options: [buy_portrait]
    goals: *goals
    beliefs: [buy_portrait & genuine => masterpiece, cafe_repainted]
  conservator:
    goals: *goals
    beliefs: |
      pigments_match
      by_test: pigments_match => genuine
