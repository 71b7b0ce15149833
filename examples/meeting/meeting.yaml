# An organiser finds the earliest slot that suits five people. Nobody shows a calendar.
protocol: deliberation
question: When should we meet?
agents:
  organiser:
    options: {table: slots.csv}
    tables: [slots.csv]                             # slot,start,end,video
    worth: -start                                   # the earlier, the better
  design:
    tables: {calendar: design.csv}                  # event,from,to
    requires:
      design is free: count(calendar where from < end and to > start) = 0
  engineering:
    tables: {calendar: engineering.csv}
    requires:
      engineering is free: count(calendar where from < end and to > start) = 0
  finance:
    tables: {calendar: finance.csv}
    requires:
      finance is free: count(calendar where from < end and to > start) = 0
  legal:
    tables: {calendar: legal.csv}
    requires:
      legal is free: count(calendar where from < end and to > start) = 0
  sales:
    tables: {calendar: sales.csv}
    requires:
      sales is free: count(calendar where from < end and to > start) = 0
      can be joined by video: video                 # the organiser knows the rooms
