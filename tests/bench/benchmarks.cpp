#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include "adapters/adapter.hpp"
#include "expr/compiler.hpp"
#include "rehearse/scenarios.hpp"
#include "support/files.hpp"

namespace lamplighter {
namespace {

using expr::Value;

config::LoadOptions options() {
  return {.adapters = adapters::schemas_of(adapters::shipped_adapters()),
          .pack_folders = {test::source_path("rules")},
          .zone = expr::Zone{}};
}

/// One sensor, one fan and one rule, `count` times.
config::LoadOptions thermostats(std::int64_t count) {
  std::string devices = "adapters: {hub: {type: simulated}}\ndevices:\n";
  std::string rules = "rules:\n";
  for (std::int64_t index = 0; index < count; ++index) {
    devices += fmt::format("  t{0}: hub>t{0}\n  f{0}: hub>f{0}\n", index);
    rules += fmt::format("  r{0}: {{when: t{0} > 25, then: [turn_on: f{0}], reset: [turn_off: f{0}]}}\n", index);
  }
  config::LoadOptions result = options();
  result.files.overlay("house.yaml", devices + rules);
  return result;
}

void expression(benchmark::State& state, const Value& line) {
  std::vector<std::string> names;
  std::vector<Value> values;
  for (const auto& [name, value] : line["vars"].members()) {
    names.emplace_back(name.as_text());
    values.push_back(value);
  }
  const expr::Program program = expr::compile(line["expr"].as_text(), names).program;
  const expr::Zone utc;
  expr::LoneHost host{0, utc, 1};
  expr::Machine machine;
  while (state.KeepRunning()) benchmark::DoNotOptimize(machine.run(program, host, values));
}

void load(benchmark::State& state) {
  const config::LoadOptions house = thermostats(state.range(0));
  while (state.KeepRunning()) benchmark::DoNotOptimize(config::load_house("house.yaml", house));
}

/// Two steps: a report that makes a rule send a command, and the command's echo.
void report_and_echo(benchmark::State& state) {
  using engine::Reading;
  engine::Engine engine{config::load_house("house.yaml", thermostats(state.range(0))).house, {}};
  const engine::Now now{1'800'000'000'000, 0};
  const auto report = [](const char* id, Value value) -> engine::Input {
    return engine::input::Report{{{id, Reading::Kind::live, std::move(value)}}};
  };
  const std::array inputs{report("hub>t0", 30), report("hub>f0", true), report("hub>t0", 20), report("hub>f0", false)};
  engine.start(now);
  engine.step(now, inputs[3]);
  engine.step(now, engine::input::Link{"hub"});
  for (std::size_t turn = 0; state.KeepRunning(); turn ^= 2U) {
    if (engine.step(now, inputs[turn]).effects.size() != 1) state.SkipWithError("no command was sent");
    engine.step(now, inputs[turn + 1]);
  }
}

void simulated_year(benchmark::State& state) {
  while (state.KeepRunning()) {
    const auto results =
        rehearse::run_scenarios(test::source_path("examples/ordinary-house"), {.load = options(), .filter = "year"});
    if (results.size() != 1 || !results[0].failure.empty()) state.SkipWithError("the scenario did not pass");
  }
}

}  // namespace
}  // namespace lamplighter

int main(int argc, char** argv) {
  using namespace lamplighter;
  for (const expr::Value& line : test::read_cases("expression-bench.jsonl")) {
    benchmark::RegisterBenchmark(fmt::format("expression/{}", line["name"].as_text()).c_str(), expression, line)
        ->Unit(benchmark::kMicrosecond);
  }
  benchmark::RegisterBenchmark("report_and_echo", report_and_echo)
      ->Arg(100)
      ->Arg(10'000)
      ->Unit(benchmark::kMicrosecond);
  benchmark::RegisterBenchmark("load", load)->Arg(1'000)->Arg(10'000)->Unit(benchmark::kMillisecond);
  benchmark::RegisterBenchmark("simulated_year", simulated_year)->Unit(benchmark::kMillisecond);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
