# Expected: doxycycline. The nurse knows of the allergy and the pharmacist knows what it means for amoxicillin. Both drugs cure, and only one is safe.
# Unsaid: visitor_at_noon, printer_jammed
protocol: deliberation
goal: infection_cured
agents:
  doctor:
    options: [amoxicillin, doxycycline]
    goals: &goals {infection_cured: 10, low_cost: 1, anaphylaxis: -100}
    beliefs: |
      amoxicillin => infection_cured
      doxycycline => infection_cured
      amoxicillin => low_cost
  pharmacist:
    goals: *goals
    beliefs: |
      amoxicillin & allergic(patient, penicillin) => anaphylaxis
      printer_jammed
  nurse:
    goals: *goals
    beliefs: |
      allergic(patient, penicillin)
      visitor_at_noon
