# A team decides when to ship a fix. Some facts are agreed, and so is which evidence counts most.
protocol: deliberation
goal: stable_service
agreed: |
  backups_verified
  backups_verified -> can_roll_back
settings:
  strength: last-link
  order: [[rehearsed, superstition]]    # a rehearsal outweighs a rule of thumb
agents:
  developer:
    options: [ship_today]
    goals: {stable_service: 5, bug_fixed_this_week: 3}
    beliefs: |
      staging_passed
      rehearsed: ship_today & staging_passed & can_roll_back => stable_service
      ship_today => bug_fixed_this_week
  operator:
    options: [ship_monday]
    goals: {stable_service: 5, unattended_weekend: -8}
    beliefs: |
      on_call_away
      nobody_watching: ship_today & on_call_away => unattended_weekend
      unattended_weekend => ~stable_service
      friday
      superstition: ship_today & friday => ~stable_service
      ship_monday & can_roll_back => stable_service
  manager:
    goals: {stable_service: 5, bug_fixed_this_week: 1}
    beliefs: |
      cover_arranged
      cover_arranged => ~nobody_watching
words:
  ship_today: shipping today
  ship_monday: shipping on Monday
  stable_service: the service is stable
  backups_verified: the backups are verified
  can_roll_back: we can roll back
  staging_passed: the fix passed staging
  bug_fixed_this_week: the bug is fixed this week
  on_call_away: the engineer on call is away
  unattended_weekend: nobody watches it over the weekend
  friday: it is Friday
  cover_arranged: cover is arranged
