# Expected: open_catalogue. Only the staff may vouch for facts and rules, so the vendor's scare about the rival counts for nothing. Both systems work, and the open one is free.
# Unsaid: story_hour_moved
protocol: deliberation
goal: catalogue_online
settings: {sources: {"*": [librarian, technician]}}
agreed: [vendor_suite => catalogue_online]
agents:
  vendor:
    options: [vendor_suite]
    goals: {catalogue_online: 1, commission: 10}
    beliefs: |
      vendor_suite => commission
      project_abandoned
      open_catalogue & project_abandoned => ~catalogue_online
  librarian:
    options: [open_catalogue]
    goals: &staff {catalogue_online: 10, licence_fee: -4}
    beliefs: [vendor_suite => licence_fee, story_hour_moved]
  technician:
    goals: *staff
    beliefs: [trial_passed, open_catalogue & trial_passed => catalogue_online]
