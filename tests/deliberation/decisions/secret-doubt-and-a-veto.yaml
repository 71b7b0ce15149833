# Expected: in_house. Legal knows that the agency will fail, cannot say why, and has a veto.
# Unsaid: agency_insolvent
protocol: deliberation
goal: site_launched
settings: {veto: legal}
agents:
  marketing:
    options: [agency]
    goals: &goals {site_launched: 5, polish: 3}
    beliefs: [agency => site_launched, agency => polish]
  legal:
    options: [in_house]
    goals: *goals
    secret: agency_insolvent
    beliefs: [in_house => site_launched, agency_insolvent, agency & agency_insolvent => ~site_launched]
  sales: {goals: *goals}
