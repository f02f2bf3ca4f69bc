#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <unistd.h>

#include "adapters/adapter.hpp"
#include "expr/compiler.hpp"
#include "expr/machine.hpp"
#include "rehearse/replay.hpp"
#include "rehearse/scenarios.hpp"
#include "store/journal/writer.hpp"
#include "store/store.hpp"
#include "support/files.hpp"
#include "support/recording.hpp"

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

/// One step: a report that makes a rule send a command. The sensors take turns, and the echoes that
/// follow each round are not timed.
void core_step(benchmark::State& state) {
  using engine::Reading;
  const std::int64_t count = state.range(0);
  engine::Engine engine{config::load_house("house.yaml", thermostats(count)).house, {}};
  const engine::Now now{1'800'000'000'000, 0};
  const auto reports = [&](char device, const Value& value) {
    std::vector<engine::Input> inputs;
    inputs.reserve(static_cast<std::size_t>(count));
    for (std::int64_t index = 0; index < count; ++index)
      inputs.emplace_back(
          engine::input::Report{{{fmt::format("hub>{}{}", device, index), Reading::Kind::live, value}}});
    return inputs;
  };
  const std::array temperatures{reports('t', 30), reports('t', 20)};
  const std::array echoes{reports('f', true), reports('f', false)};
  engine.start(now);
  for (const engine::Input& echo : echoes[1]) engine.step(now, echo);
  engine.step(now, engine::input::Link{"hub"});
  for (std::size_t turn = 0; state.KeepRunningBatch(count); turn ^= 1U) {
    for (const engine::Input& input : temperatures[turn]) {
      if (engine.step(now, input).effects.size() != 1) state.SkipWithError("no command was sent");
    }
    state.PauseTiming();
    for (const engine::Input& echo : echoes[turn]) engine.step(now, echo);
    state.ResumeTiming();
  }
}

void simulated_year(benchmark::State& state) {
  while (state.KeepRunning()) {
    const auto results =
        rehearse::run_scenarios(test::source_path("examples/ordinary-house"), {.load = options(), .filter = "year"});
    if (results.size() != 1 || !results[0].failure.empty()) state.SkipWithError("the scenario did not pass");
  }
}

/// A week of a house with 100 sensors and 100 fans, a million inputs in all, read from its database and replayed.
void replay_week(benchmark::State& state) {
  constexpr std::uint64_t kInputs = 1'000'000;
  std::shared_ptr<const config::House> house = config::load_house("house.yaml", thermostats(100)).house;
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / fmt::format("lamplighter-bench-{}", getpid());
  {
    store::Store store{folder};
    store::JournalWriter journal;
    test::Recording world{house, 1};
    expr::Random random{1};
    std::vector<double> temperatures(100, 25);
    for (std::uint64_t reports = 0; reports + world.outputs() < kInputs; ++reports) {
      const std::size_t sensor = random.next() % temperatures.size();
      temperatures[sensor] = std::clamp(temperatures[sensor] + (random.next() % 2 == 0 ? 0.5 : -0.5), 23.0, 27.0);
      world.report(fmt::format("t{}", sensor), temperatures[sensor]);
      world.advance(680);
      if (reports % 1'000 == 0)
        store.write({}, [&](store::Database& database) { journal.append(database, {world.take_batch().pages}); });
    }
    world.advance(2'000);
    store.write({}, [&](store::Database& database) { journal.append(database, world.take_batch()); });
  }
  while (state.KeepRunning()) {
    store::Database database = store::open_to_read(folder);
    rehearse::Replay replay{[&](std::uint64_t /*print*/) { return house; }, 0};
    store::read_entries(database, 0, [&](std::string_view line) {
      replay.feed(store::decode(*house, line));
      return true;
    });
    if (!replay.finish().empty() || replay.summary().inputs < kInputs)
      state.SkipWithError("the replay was not whole and exact");
    state.counters["days"] = static_cast<double>(replay.summary().last_at - replay.summary().first_at) / expr::kDay;
    state.counters["megabytes"] = static_cast<double>(std::filesystem::file_size(folder / store::kFileName)) / 1e6;
  }
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace lamplighter

int main(int argc, char** argv) {
  using namespace lamplighter;
  for (const expr::Value& line : test::read_cases("expression-bench.jsonl")) {
    benchmark::RegisterBenchmark(fmt::format("expression/{}", line["name"].as_text()).c_str(), expression, line)
        ->Unit(benchmark::kMicrosecond);
  }
  benchmark::RegisterBenchmark("core_step", core_step)->Arg(100)->Unit(benchmark::kMicrosecond);
  benchmark::RegisterBenchmark("report_and_echo", report_and_echo)
      ->Arg(100)
      ->Arg(10'000)
      ->Unit(benchmark::kMicrosecond);
  benchmark::RegisterBenchmark("load", load)->Arg(1'000)->Arg(10'000)->Unit(benchmark::kMillisecond);
  benchmark::RegisterBenchmark("simulated_year", simulated_year)->Unit(benchmark::kMillisecond);
  benchmark::RegisterBenchmark("replay_week", replay_week)->Unit(benchmark::kSecond);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
