# A hidden profile, told in prose. What the whole panel knows favours Alex. What each knows alone,
# put together, favours Sam. The recruiter's part is only in notes, so that seat needs a reader:
#   moot mcp examples/hiring.yaml --as recruiter
protocol: deliberation
goal: '"We hire a good team lead"'
agreed: |
  "Hire Alex" => "We hire a good team lead"
  "Hire Sam" => "We hire a good team lead"
agents:
  manager:
    options: ['"Hire Alex"', '"Hire Sam"']
    goals: &goals
      '"We hire a good team lead"': 10
      '"The new lead starts this month"': 2
      '"The billing rewrite ships on time"': 4
      '"Engineers leave the team"': -6
    beliefs: |
      "Alex is free now"
      "Hire Alex" & "Alex is free now" => "The new lead starts this month"
      "Hire Alex" & "Alex drove people out of a former team" => "Engineers leave the team"
  engineer:
    goals: *goals
    beliefs: |
      "Alex is free now"
      "Our billing runs on Kafka"
      "Hire Sam" & "Our billing runs on Kafka" & "Sam has run a Kafka migration" => "The billing rewrite ships on time"
  recruiter:
    goals: *goals
    notes: |
      You took up the references. Alex interviewed best, and can start at once.

      Two of Alex's referees told you, separately, that four of the six people in Alex's last team
      resigned within a year, and that each gave Alex as the reason.

      Sam was quiet in the interview. Sam's referee says that Sam moved a bank's payments to Kafka,
      from the first plan to the last day, with no outage.
