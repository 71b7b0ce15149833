# Expected: rebuild_host. Three of four prefer the quick restore, but it would wipe the evidence, and forensics has a veto. Everyone can live with a rebuild.
# Unsaid: rota_changes_monday
protocol: deliberation
goal: service_back
settings: {veto: [forensics]}
agents:
  on_call:
    options: [restore_in_place, rebuild_host]
    goals: &most {service_back: 10, within_the_hour: 3}
    beliefs: |
      restore_in_place => service_back
      rebuild_host => service_back
      restore_in_place => within_the_hour
      restore_in_place => disk_overwritten
  support:
    goals: *most
    beliefs: [rota_changes_monday]
  sales:
    goals: *most
  forensics:
    goals: {service_back: 10, evidence_lost: -60}
    beliefs: [disk_overwritten => evidence_lost]
