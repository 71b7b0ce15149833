# Three departments choose a vendor. Each keeps its own table, and none has the whole picture.
protocol: deliberation
goal: good_vendor
settings: {veto: finance}
agents:
  product:
    options: {table: fit.csv}
    tables: [fit.csv]                     # gives fit(acme, 9), seats(acme, 500), ...
    goals: {good_vendor: 100, quality(?q): 3 * ?q}
    beliefs: |
      ?v & fit(?v, ?q) & ?q >= 5 => good_vendor
      ?v & fit(?v, ?q) => quality(?q)
      ?v & delivery(?v, ?d) & ?d > 2027-03-31 => ~good_vendor   # finance has the dates
  finance:
    tables: [quotes.csv]
    goals: {good_vendor: 100}
    secret: budget
    beliefs: |
      budget(125)
      ?v & price(?v, ?p) & budget(?b) & ?p > ?b => ~good_vendor
      data_agreement(globex)
  security:
    tables: [audits.csv]
    goals: {good_vendor: 100}
    beliefs: |
      ?v & region(?v, ?r) & ?r != eu => ~good_vendor unless data_agreement(?v)
words:                                    # optional: how the verdict reads
  good_vendor: the vendor is a good one
  delivery(?v, ?d): the delivery date of ?v is ?d
  data_agreement(?v): ?v has a data agreement
