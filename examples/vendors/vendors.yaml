# Three departments choose a vendor. Each keeps its own tables, and none has the whole picture.
protocol: deliberation
question: Which vendor should we sign with?
agents:
  product:
    options: {table: fit.csv}
    tables: [fit.csv]                               # vendor,fit,seats
    worth: fit
    requires:
      fits our needs: fit >= 5
      delivers on time: delivery <= 2027-03-31      # finance has the dates
  finance:
    tables: [quotes.csv, lines.csv]                 # vendor,delivery and vendor,item,qty,unit_price
    requires:
      within budget: sum(qty * unit_price) <= 125000
    beliefs: [data_agreement(globex)]
  security:
    tables: [audits.csv]                            # vendor,region,encrypts
    requires:
      keeps data in the EU: region = "eu" or data_agreement
words:                                              # optional: how the verdict reads
  data_agreement(?v): ?v has a data agreement
