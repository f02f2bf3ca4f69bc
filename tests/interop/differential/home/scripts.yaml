greet:
  fields: {name: {}}
  variables: {greeting: Hello}
  sequence:
    - {action: notify.phone, data: {message: "{{ greeting }}, {{ 'you' if name is defined else 'stranger' }}"}}
    - {delay: 3}
    - {action: light.turn_on, entity_id: light.hall}
