homeassistant:
  time_zone: UTC
  unit_system: metric
  country: DE
  packages:
    crowd:
      input_number: !include crowd.yaml
    extra: !include extra.yaml

demo:
rig:
automation: []
input_datetime:
mobile_app:
person:
timer:

lovelace:
  dashboards:
    lights-out: {mode: yaml, title: Lights Out, filename: dashboard.yaml}

input_boolean:
  motion: {name: Motion}
  guests: {name: Guests}
input_number:
  lux: {name: Lux, min: 0, max: 1000, step: 0.5, mode: box, unit_of_measurement: lx}
  mark: {name: Mark, min: 0, max: 1000}
input_select:
  mode: {name: Mode, options: [home, away, night]}
input_text:
  note: {name: Note}
  blank: {name: Blank}
counter:
  parcels: {name: Parcels}
input_button:
  bell: {name: Bell}
  unused: {name: Unused}

scene:
  - {id: evening, name: Evening, entities: {input_boolean.guests: "on"}}

script:
  welcome:
    sequence: [{event: welcomed}]
  double:
    sequence:
      - variables: {answer: {doubled: "{{ number * 2 }}"}}
      - {stop: done, response_variable: answer}

template:
  - binary_sensor:
      - name: Hall motion
        unique_id: hall_motion
        device_class: motion
        state: "{{ is_state('input_boolean.motion', 'on') }}"
    sensor:
      - name: Hall lux
        unique_id: hall_lux
        device_class: illuminance
        unit_of_measurement: lx
        state: "{{ states('input_number.lux') }}"
