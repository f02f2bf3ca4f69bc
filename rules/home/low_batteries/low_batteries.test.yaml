scenarios:
  - name: one sorted list each Saturday, with new devices, and late but not too late
    given:
      simulated>lock: {name: lock, battery: 100}
      simulated>remote: {name: remote, battery: "9"}
      simulated>smoke: {name: smoke, battery: 20}
      simulated>valve: {name: valve, battery: 19}
      simulated>lamp: on
    steps:
      - {at: Mon 12:00, sent: [{notify: "Low batteries: remote 9%, valve 19%.", at: Sat 09:00}]}
      - report: {simulated>attic: {name: attic, battery: 19}}
      - report: {simulated>lock: unavailable, simulated>lamp: unavailable}
      - report: {simulated>smoke: {battery: 0}}
      - {at: Sat 08:50, restart: {until: "09:40"}}
      - sent:
          - notify: "Low batteries: smoke 0%, remote 9%, attic 19%, valve 19%. No battery reading: lock."
      - {at: "10:00", restart: {down: 1m}}
      - {at: Sat 08:00, restart: {until: "13:00"}}
      - at: Sun 12:00
        report:
          simulated>attic: {battery: 100}
          simulated>lock: {battery: 100}
          simulated>remote: {battery: 100}
          simulated>smoke: {battery: 100}
          simulated>valve: {battery: 100}
      - {at: Sat 12:00, sent: []}

  - name: another limit and schedule, with a device left out
    with: {low_below: 50, at: "18:30", days: [first mon], ignore: phone}
    given:
      phone: {battery: 3}
      simulated>lock: {name: lock, battery: 49}
    steps:
      - {at: 2027-02-28 12:00, sent: [{notify: "Low batteries: lock 49%.", at: 2027-02-01 18:30}]}

  - name: a level that is no number is no reading, and a removed device is forgotten
    given:
      simulated>lock: {name: lock, battery: fault}
      simulated>old: {name: old, battery: 2}
    steps:
      - report: {simulated>old: removed}
      - {at: Sat 10:00, sent: [notify: "No battery reading: lock."]}

  - name: a device that dropped out is still listed after a restart and a reload
    given:
      simulated>lock: {name: lock, battery: 50}
    steps:
      - report: {simulated>lock: unavailable}
      - restart: {down: 1m}
      - reload: {edit: {"default: 20": "default: 25"}}
      - {at: Sat 10:00, sent: [notify: "No battery reading: lock."]}

  - name: a device that says only whether its battery is low is listed while it is
    given:
      simulated>door: {name: door, battery_low: true}
      simulated>leak: {name: leak, battery_low: false}
    steps:
      - {at: Mon 12:00, sent: [{notify: "Low batteries: door.", at: Sat 09:00}]}
