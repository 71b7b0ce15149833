# The five utterances of Pilotti et al., section 5.6.
protocol: exchange
agents: [ann, ben]
moves:
  - by: ann
    act: propose
    give: [screw]
    get: [nail]
    using: [hammer, hammer & nail -> hang_picture]
    goals: [hang_picture]
    you_use: [screwdriver, screw & screwdriver -> repair_desk]
    your_goals: [repair_desk]
  - by: ben
    act: propose
    critique:
      do_not_have: [screw & screwdriver -> repair_desk]
      not_my_goals: [repair_desk]
    give: [screwdriver]
    get: [hammer]
    using: [nail, hammer & nail -> hang_mirror]
    goals: [hang_mirror]
    you_use: [screw, screw & screwdriver -> hang_picture]
    your_goals: [hang_picture]
  - by: ann  # asks for the goal itself, which is legal but cannot be accepted
    act: propose
    critique:
      do_not_have: [screw & screwdriver -> hang_picture]
    give: [screw, screw & screwdriver -> hang_mirror]
    get: [hang_picture]
    goals: [hang_picture]
    you_use: [screwdriver]
    your_goals: [hang_mirror]
  - by: ben
    act: propose
    critique:
      cannot_give: [hang_picture]
    give: [nail]
    get: [screw, screw & screwdriver -> hang_mirror]
    using: [screwdriver]
    goals: [hang_mirror]
    you_use: [hammer, hammer & nail -> hang_picture]
    your_goals: [hang_picture]
  - {by: ann, act: accept}
