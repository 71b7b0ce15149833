protocol: deliberation
goal: fits(X, 1.50)
agreed: ["code(007)"]
agents:
  ann:
    options: ["size(X, 20.0)", "size(X, 20)"]
    goals: {"fits(X, 1.50)": 3, unless: 1}
    beliefs: |
      size(X, 20.0) & code(007) => unless
      unless => fits(X, 1.50)
      size(X, 20) & weight(2.0) => fits(X, 1.50)
      weight(2.0)
  ben:
    goals: {"fits(X, 1.50)": 3}
    beliefs: |
      weight(2)
      weight(2) => ~weight(2.0)
