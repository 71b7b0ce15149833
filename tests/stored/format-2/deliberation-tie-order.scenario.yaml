# The vote ties. The tram was proposed first, though the bus comes first in the alphabet.
protocol: deliberation
goal: arrive
agreed: [tram => arrive, bus => arrive]
agents:
  ann:
    options: [tram]
    goals: {arrive: 5, comfort: 1}
    beliefs: [tram => comfort]
  ben:
    options: [bus]
    goals: {arrive: 5, cheap: 1}
    beliefs: [bus => cheap]
