description: |
  Runs a load, such as a water heater or a charger, in the cheapest hours of a daily window.
  Whatever becomes of the prices, it runs no longer than was asked.

parameters:
  load:
    type: entity
    description: The switch of what is to run.
  prices:
    type: entity
    description: A sensor that has the prices in its attributes, or a variable that holds a list of them.
  more_prices:
    type: entity
    default: null
    description: Another, if tomorrow's prices come apart from today's.
  attributes:
    type: list
    default: [raw_today, raw_tomorrow, today, tomorrow, prices, rates, data]
    description: The attributes in which to look for prices.
  run_for:
    type: duration
    default: 3h
    description: How long the load runs in each window.
  from:
    type: time
    default: "00:00"
    description: The clock time at which the window opens.
  to:
    type: time
    default: "00:00"
    description: The clock time at which it closes. It may be on the next day.
  together:
    type: boolean
    default: false
    description: Run in one stretch.
  without_prices:
    type: choice
    options: [run_last, stay_off]
    default: run_last
    description: With `run_last`, the load runs at the end of the window if the prices have not come by then.
  only_if:
    type: entity
    default: null
    description: A switch, variable or condition. The load does not run while it is false.
  notify:
    type: list
    default: null
    description: The notifiers that get its messages. By default all.

requires:
  - test: is_clock_time(from) and is_clock_time(to)
    message: from and to must be clock times, such as 22:00.
  - test: duration(run_for) >= minute
    message: run_for must be at least 1m.
  - test: not is_clock_time(from) or not is_clock_time(to) or duration(run_for) <= window_minutes() * minute
    message: run_for must fit between from and to.

constants:
  minute: ${{ duration("1m") }}

switches:
  skip: {description: The load is left alone until the window closes. Switching the load off during a run sets this.}

variables:
  window:
    description: The `start` and `end` of the window that is open, or else of the next one.
    expr: |
      local next = first each_day in [window_on(-1), window_on(0), window_on(1)] with each_day.end > time();
      alarm((next.end - time()) / 1000);
      next

  offered:
    expr: concat(prices_in(prices), prices_in(more_prices))
    description: The prices that are on offer now.
  kept:
    initial: []
    read_only: true
    description: The latest prices that covered the rest of the window. They outlast a dropout.

  running: {initial: false, read_only: true, description: The pack has switched the load on.}
  on_since: {read_only: true, description: "When the load went on, whoever did it; or null."}
  past_runs: {initial: [], read_only: true, description: The `start` and `end` of the times that it was on lately.}
  first_loaded: {read_only: true, description: What the load did before this time is not known.}

  # Always made for the time that is left, so that neither new prices nor an edit can add a second run.
  plan:
    description: The periods in which the load is to run, each with `start`, `end` and `price`.
    expr: |
      alarm((window.end - time()) / 1000);
      if not allowed or time() >= window.end then return [] endif;
      local start = max(window.start, time());
      local length = min(duration(run_for) - time_used(), window.end - start);
      local periods = case
        when length < 1000: []
        when together and running: [{start: start, end: start + length, price: null}]
        when covers(kept): cheapest(kept, length, {from: start, to: window.end, together: together})
        when without_prices == "run_last": [{start: window.end - length, end: window.end, price: null}]
        else []
      end;
      each period in periods with period.end - period.start >= minute or (running and period.start == start)

conditions:
  priced:
    description: There are prices for the rest of the window.
    test: alarm((window.end - time()) / 1000); covers(kept)
  # A load that somebody else has turned on is not taken over, so it is not turned off either.
  allowed:
    all:
      - first_loaded != null and first_loaded <= window.start
      - not skip and (only_if ?? true)
      - running or (load.reachable and not (load ?? false))
    unknown: false
  wanted: {test: during(plan), unknown: false}

rules:
  begin:
    when: first_loaded == null
    then:
      - set: {first_loaded: "${{ time() }}"}

  keep_prices:
    when: alarm((window.end - time()) / 1000); covers(offered) and not equal(offered, kept)
    then:
      - set: {kept: "${{ offered }}"}

  run:
    when: wanted
    then:
      - set: {running: true}
      - turn_on: load
      - wait: not wanted
    finally:
      - set: {running: false}
      - turn_off: load

  # While the load is out of reach, it counts as being what it was.
  count_time:
    when: running or load
    then:
      - set: {on_since: "${{ on_since ?? time() }}"}
    reset:
      - script: |
          past_runs = each run in past_runs with run.end > time() - duration("2d");
          push(past_runs, {start: on_since, end: time()});
          on_since = null

  # A plug that is found off after a dropout or a restart has probably had a power cut.
  went_off:
    on: {changed: load, to: off}
    if: running
    then:
      - if: [{test: load.available, for: 1m}, load.reported_at == trigger.at]
        then: [turn_on: skip]
        else: [turn_on: load]

  end_skip:
    on: {at: "${{ to }}", late: 24h}
    then: [turn_off: skip]

  warn:
    when: wanted and not priced
    then:
      - notify: {message: "There are no prices, so ${{ load.name }} runs until ${{ to }}.", to: "${{ notify }}"}

functions:
  is_clock_time:
    parameters: [text]
    expr: match(text, "^([01]?[0-9]|2[0-3]):[0-5][0-9]$") != null

  minutes_of:
    parameters: [clock_time]
    expr: local parts = split(clock_time, ":"); int(parts[0]) * 60 + int(parts[1])

  window_minutes:
    expr: (minutes_of(to) - minutes_of(from) + 1439) % 1440 + 1

  window_on:
    description: The window that opens so many days from today. It follows the wall clock.
    parameters: [days]
    expr: |
      local today = dateparts();
      {
        start: time(today.year, today.month, today.day + days, 0, minutes_of(from)),
        end: time(today.year, today.month, today.day + days, 0, minutes_of(from) + window_minutes())
      }

  prices_in:
    parameters: [source]
    expr: |
      if isArray(source) ?? false then return source endif;
      local found = [];
      each name in attributes:
        found = concat(found, each entry in source?.raw?[name] ?? [] with isObject(entry));
      found

  covers:
    parameters: [list]
    expr: 'not isnull(cheapest(list, 0, {from: max(window.start, time()), to: window.end}))'

  time_used:
    description: How long the load has been on in this window.
    expr: |
      local runs = on_since == null ? past_runs : concat(past_runs, [{start: on_since, end: time()}]);
      sum(each run in runs: max(0, run.end - max(run.start, window.start)))
