adapters:
  broker: {type: mqtt, url: "mqtt://broker"}
switches:
  temp: {kind: number}
rules:
  tell:
    when: temp > 10
    then:
      - notify: 'It is {{ temp }}'
      - notify: '{% if temp %}warm{% endif %}'
      - notify: It is ${temp}
      - notify: It is ${{ temp }}, or {{ temp }}
      - notify: Jinja opens with ${{ "{{" }}
      - publish: {topic: config, payload: {value_template: "{{ value }}"}}
      - publish: {topic: state, payload: '{"air":{"temp":1}}'}

# expect 9:24 this would be used as it stands, with its braces
# expect 10:18 ${{ "{%" }}
# expect 11:23 to put a value here, write ${{ ... }}
# expect 12:39 with its braces
