// Times lexpjs on the expressions of benchmarks.cpp, and prints the microseconds of each as JSON.
// usage: node lexpjs.cjs LEXP_JS CASES SECONDS

const assert = require("node:assert/strict");
const fs = require("node:fs");

const [library, cases, seconds] = process.argv.slice(2);
const lexp = require(library);

/**
 * @param {() => unknown} job
 * @returns {number} the microseconds of one call
 */
function time(job) {
  const began = performance.now();
  let calls = 0;
  for (let batch = 1; performance.now() - began < Number(seconds) * 1e3; batch = Math.ceil(calls / 10)) {
    for (let call = 0; call < batch; call++) job();
    calls += batch;
  }
  return ((performance.now() - began) * 1e3) / calls;
}

/** @type {Record<string, number>} */
const times = {};
for (const line of fs.readFileSync(cases, "utf8").trim().split("\n")) {
  const { name, expr, vars, value } = JSON.parse(line);
  const program = lexp.compile(expr);
  const context = lexp.get_context(vars);
  const job = () => lexp.run(program, context);
  assert.deepEqual(job(), value, name);
  // The first is for the compiler to warm up, and the better of the next two counts.
  time(job);
  times[`expression/${name}`] = Math.min(time(job), time(job));
}
console.log(JSON.stringify(times));
