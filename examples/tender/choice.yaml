# Three departments choose a vendor. Each keeps its table to itself.
protocol: deliberation
question: Which vendor should we sign with?
agents:
  product:
    options: [acme, globex, initech, umbrella]
    tables:
      - - {vendor: acme, fit: 7}
        - {vendor: globex, fit: 8}
        - {vendor: initech, fit: 6}
        - {vendor: umbrella, fit: 9}
    worth: fit
  finance:
    tables: [quotes.csv]
    requires: {within budget: quote <= 125000}
  security:
    beliefs: [audited(globex), audited(initech), audited(umbrella)]
    requires: {has passed an audit: audited}
words:
  audited(?vendor): ?vendor has passed an audit
