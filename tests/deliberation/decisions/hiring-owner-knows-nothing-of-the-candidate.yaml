# Expected: hire_referral. The recruiter holds the application but knows nothing about it. The others know between them that this candidate can do the job and start at once.
# Unsaid: job_fair_in_may
protocol: deliberation
goal: post_filled
agents:
  manager:
    options: [hire_contractor]
    goals: &goals {post_filled: 10, starts_soon: 3, agency_fee: -4}
    beliefs: |
      hire_contractor => post_filled
      hire_contractor => agency_fee
      hire_referral & passed_interview & good_references => post_filled
  recruiter:
    options: [hire_referral]
    goals: *goals
    beliefs: [job_fair_in_may]
  interviewer:
    goals: *goals
    beliefs: [passed_interview, no_notice_period]
  personnel:
    goals: *goals
    beliefs: [good_references, hire_referral & no_notice_period => starts_soon]
