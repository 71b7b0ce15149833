# The vote ties. The bus was proposed first, but ben objects to it.
protocol: deliberation
goal: arrive
agreed: [tram => arrive, bus => arrive]
agents:
  ann:
    options: [bus]
    goals: {arrive: 5, cheap: 1}
    beliefs: [bus => cheap]
  ben:
    options: [tram]
    goals: {arrive: 5, sick: -9}
    beliefs: [bus => sick]
