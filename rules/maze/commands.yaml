# Robots that the house drives. They have an address of their own.

variables:
  command:
    persist: false
    description: Drives a robot, like name=Ada&rotate=90&forward=2, or the same as an object.

rules:
  obey:
    private: true
    on: {written: command}
    then:
      - let:
          commands: 'typeof(trigger.value) == "object" ? trigger.value : parse_commands(str(trigger.value))'
          id: player_id("house", commands.name)
          problem: driving_problem(id, commands)
      - if: problem != null
        then: [refuse: "${{ problem }}"]
      - script: admit(id, commands); hear_from(id); carry_out(id, commands)
