# Each sends what its templates give, so that the two renderings are compared.
- alias: States
  triggers: &poke {trigger: event, event_type: poke}
  actions:
    action: sample.take
    data:
      values:
        - "{{ states('sensor.a') }}"
        - "{{ is_state('light.hall', ['on', 'unknown']) }}"
        - "{{ state_attr('light.hall', 'brightness') }}"
        - "{{ is_state_attr('light.hall', 'effect', 'fire') }}"
        - "{{ has_value('sensor.a') }}"
        - "{{ states.light.hall.name }}"
        - "{{ expand('group.lamps') | selectattr('state', 'eq', 'on') | map(attribute='entity_id') | sort | list }}"
- alias: Numbers
  triggers: *poke
  actions:
    action: sample.take
    data:
      values:
        - "{{ states('sensor.a') | int(3) }}"
        - "{{ states('sensor.a') | float(0) | round(1) }}"
        - "{{ (states('sensor.a') | float(2.5)) | round | int }}"
        - "{{ states('sensor.a') | int(7) // -2 }}"
        - "{{ states('sensor.a') | int(7) % -4 }}"
        - "{{ [states('sensor.a') | float(0), 21.5] | max }}"
        - "{{ -(states('sensor.a') | float(1)) | abs }}"
        - "{{ states('sensor.a') | is_number }}"
- alias: Numbers that fail
  triggers: *poke
  actions:
    action: sample.take
    data:
      values:
        - "{{ states('sensor.a') | float / (states('sensor.b') | int(0)) }}"
- alias: Text
  triggers: *poke
  actions:
    action: sample.take
    data:
      values:
        - "x{{ states('input_text.a') | trim | lower | replace('a', 'b') }}"
        - "{{ states('input_text.a') | string | length }}"
        - "{{ states('input_text.a').split(' ') }}"
        - "{{ ('one two ' ~ states('light.hall')) | title }}"
        - "at {{ '%02d:%02d' | format(7, states('sensor.a') | int(5)) }}"
        - "{{ states('sensor.a').startswith('2') }}"
        - "{{ states('sensor.a') | regex_replace('[0-4]', 'x') }}"
        - "{{ ('a1 b22 ' ~ states('sensor.a')) | regex_findall('[a-z]([0-9]+)') }}"
        - "{{ states('input_text.a')[1:3] ~ '!' }}"
- alias: Results
  triggers: *poke
  actions:
    action: sample.take
    data:
      values:
        - "{{ '007' if is_state('light.hall', 'on') else ' 7 ' }}"
        - "[{% for x in range(3) %}'{{ x }}',{% endfor %}]"
        - "{{ states('light.hall') == 'on' }}, 2"
        - "{{ {'a': none, 'b': [true]} }}"
        - "{{ states('sensor.a') }}0"
- alias: Defaults
  triggers: *poke
  actions:
    action: sample.take
    data:
      values:
        - "{{ missing | default('none given') }}"
        - "{{ '' | default('empty', true) }}"
        - "{{ missing is defined }}"
        - "{{ state_attr('light.hall', 'effect') is none }}"
        - "{{ state_attr('light.hall', 'effect') or 'plain' }}"
        - "{{ 'a' if is_state('light.hall', 'on') }}"
        - "{{ iif(is_state('light.hall', 'on'), 'lit', 'dark') }}"
- alias: Dates
  triggers: *poke
  actions:
    action: sample.take
    data:
      values:
        - "{{ now().hour }}"
        - "{{ now().weekday() }}"
        - "{{ now().strftime('%A %d %B') }}"
        - "{{ as_timestamp(now()) }}"
        - "{{ (now() + timedelta(days=1)).date() }}"
        - "{{ now() > today_at('12:30') }}"
        - "{{ (as_timestamp(now()) - as_timestamp(states.light.hall.last_changed)) > 45.2 }}"
        - "{{ as_timestamp(states('input_datetime.last'), 0) | timestamp_custom('%H h') }}"
- alias: Statements
  triggers: *poke
  actions:
    action: sample.take
    data:
      values:
        - >-
          {% set n = states('sensor.a') | int(0) %}
          {%- if n > 21 %}high{% elif n > 0 %}low{% else %}nothing{% endif %}
        - >-
          {% set ns = namespace(lit=[]) %}
          {%- for id in ['light.hall', 'light.porch'] if is_state(id, 'on') %}
          {%- set ns.lit = ns.lit + [id] %}{% endfor %}
          {{- ns.lit | join(' and ') }}
        - "{% for word in ['a', 'b'] %}{{ loop.index }}{{ word }}{{ '' if loop.last else '-' }}{% endfor %}"
- alias: Macro
  triggers: *poke
  actions:
    action: sample.take
    data:
      values:
        - "{% macro twice(x) %}{{ x }}{{ x }}{% endmacro %}{{ twice(states('light.hall')) }}"
- alias: Random
  triggers: *poke
  actions:
    action: sample.take
    data:
      values:
        - "{{ ['hello', 'good day', 'hi'] | random }}"
- alias: Text in a variable
  triggers: *poke
  variables:
    folded: >
      Some words
    digits: "5"
  actions: {action: sample.take, data: {values: ["{{ folded }}", "{{ digits }}", "{{ digits is string }}", "5"]}}
