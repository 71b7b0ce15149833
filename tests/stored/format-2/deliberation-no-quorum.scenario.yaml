# In the stored transcript ben's strategy raised an error, so he had no real turn.
protocol: deliberation
goal: arrive
agents:
  ann:
    options: [tram]
    goals: {arrive: 5}
    beliefs: [tram => arrive]
  ben:
    goals: {arrive: 5}
