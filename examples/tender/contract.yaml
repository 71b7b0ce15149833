# Finance bargains with one vendor. These are the figures for globex, with initech to fall back on;
# tender.py puts in those of whichever vendors the departments have chosen.
protocol: bargaining
issues:
  price: {from: 60000, to: 118000, step: 500}     # up to the vendor's quote
agents:
  finance: {worth: -price, reservation: -104000}  # the runner-up's quote
  vendor: {worth: price, reservation: 95000}      # its floor, which finance does not know
