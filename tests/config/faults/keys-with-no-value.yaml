adapters:
  hass: {type: home_assistant, url: "http://hub", token: t}
rules:
  evening:
    on: {at: 18:00}
    then:
      - call: {service: light.turn_on, entity: hass>light.hall, data: {brightness:40}}
      - call: {service: notify.notify, data: {message: Hello, it is evening}}
      - call: {service: light.turn_on, entity: hass>light.hall, data: {brightness: 40, flash: }}

# expect 7:72 with a space after the colon
# expect 8:63 a value with a comma needs quotes
