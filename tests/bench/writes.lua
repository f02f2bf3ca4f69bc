-- For wrk: appends a new number to the address of each request, so that no write leaves the value as it was, and
-- prints the counts as a line of JSON. The argument is the number to count on from.

local threads = {}

function setup(thread)
  table.insert(threads, thread)
end

function init(arguments)
  value = tonumber(arguments[1])
  refused = 0
  before, after = wrk.format("GET", wrk.path .. "<value>"):match("^(.*)<value>(.*)$")
end

function request()
  value = value + 1
  return before .. value .. after
end

function response(status)
  if status < 200 or status > 299 then refused = refused + 1 end
end

function done(summary, latency)
  local errors = summary.errors
  io.write(string.format(
    '{"replies":%d,"seconds":%f,"last_value":%d,"refused":%d,"broken":%d,"p50_ms":%f,"p99_ms":%f}\n',
    summary.requests, summary.duration / 1e6, threads[1]:get("value"), threads[1]:get("refused"),
    errors.connect + errors.read + errors.write + errors.timeout,
    latency:percentile(50) / 1e3, latency:percentile(99) / 1e3))
end
