# Expected: no decision. Real torches are the only proposal, and the fire officer, who has a veto, learns from the designer that the drapes are untreated.
# Unsaid: programmes_printed
protocol: deliberation
goal: striking_finale
settings: {veto: [fire_officer]}
agents:
  director:
    options: [real_torches]
    goals: {striking_finale: 8}
    beliefs: [real_torches => striking_finale]
  producer:
    goals: {striking_finale: 5}
    beliefs: [programmes_printed]
  designer:
    goals: {striking_finale: 5}
    beliefs: [~drapes_treated]
  fire_officer:
    goals: {striking_finale: 1, fire_risk: -100}
    beliefs: [real_torches & ~drapes_treated => fire_risk]
