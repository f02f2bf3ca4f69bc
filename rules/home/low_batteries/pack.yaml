description: |
  Sends one regular message that lists the low batteries, and those that give no reading.
  It watches every device that has a `battery` or a `battery_low`, so a new one needs no edit.

parameters:
  low_below:
    type: number
    default: 20
    min: 1
    max: 100
    description: A battery is low below this many percent.
  at:
    type: time
    default: "09:00"
    description: When the message is sent.
  days:
    type: list
    default: [sat]
    description: The days on which it is sent.
  late:
    type: duration
    default: 3h
    description: A message that was missed in an outage is still sent, if no more than this late.
  ignore:
    type: entities
    default: []
    description: Devices to leave out, such as phones.
  notify:
    type: list
    default: null
    description: The notifiers that get the message. By default all.

groups:
  # An unavailable device keeps its place here, which is how a flat battery is noticed.
  batteries:
    select: (entity.battery != null or entity.battery_low != null) and not is_ignored(entity)

variables:
  low:
    expr: |
      local found = each device in batteries with says_low(device) or level(device) < low_below:
        {name: device.name, level: level(device) ?? null};
      sortBy(found, "level", "name")
    description: The `name` and `level` of each low battery, lowest first. A device may say only that it is low.
  unread:
    expr: 'sort(each device in batteries with isnull(level(device)) and isnull(device.battery_low): device.name)'
    description: The names of the devices that give no reading.

rules:
  report:
    on: {at: "${{ at }}", days: "${{ days }}", late: "${{ late }}"}
    if: len(low) + len(unread) > 0
    then:
      - notify: {message: "${{ summary() }}", to: "${{ notify }}"}

functions:
  # Some hubs give the level as text, in which "9" would sort after "19".
  level:
    parameters: [device]
    expr: |
      local percent = float(device.battery ?? "none");
      isNaN(percent) ? unknown : percent

  says_low:
    parameters: [device]
    expr: device.battery_low ?? false

  is_ignored:
    parameters: [device]
    expr: 'contains(each other in ignore: other.canonical_id, device.canonical_id)'

  summary: |
    local levels = each battery in low: battery.name + (battery.level == null ? "" : " " + str(round(battery.level)) + "%");
    local sentences = [];
    if len(low) > 0 then push(sentences, "Low batteries: " + join(levels, ", ") + ".") endif;
    if len(unread) > 0 then push(sentences, "No battery reading: " + join(unread, ", ") + ".") endif;
    join(sentences, " ")
