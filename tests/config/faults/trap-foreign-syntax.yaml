switches: {door: {}}
groups: !include groups.yaml
rules:
  wrapped:
    when: "${{ door }}"
    then: [{log: open}]
  jinja:
    when: door
    then:
      - log: {{ door }}

# expect 2:9 there is no !include
# expect 5:11 this is an expression already
# expect 10:9 needs "message"
# expect 10:15 a substitution is written
