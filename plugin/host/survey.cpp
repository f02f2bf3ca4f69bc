#include "host/survey.hpp"

#include <algorithm>
#include <set>

#include "expr/freeze.hpp"
#include "net/loop.hpp"

namespace lamplighter::host {
namespace {

using namespace std::chrono_literals;

constexpr auto kPatience = 40s;

class Surveyor final : public adapters::Port {
 public:
  Surveyor(net::Loop& loop, const std::shared_ptr<const config::House>& house) : loop_{loop}, engine_{house, {}} {}

  void submit(engine::Input input) override {
    if (const auto* link = std::get_if<engine::input::Link>(&input);
        link != nullptr && awaited.erase(link->adapter) > 0) {
      offers[link->adapter].problem = link->up ? "" : engine_.house().unloggable.redact(link->problem);
      if (awaited.empty()) loop_.stop();
    }
    if (const auto* report = std::get_if<engine::input::Report>(&input)) {
      for (const engine::Reading& reading : report->readings) take(reading);
    }
  }
  [[nodiscard]] const engine::Engine& engine() const override { return engine_; }
  void log(engine::Severity /*severity*/, const std::string& /*text*/) override {}
  void locate(const std::string& adapter, const std::string& zone, std::optional<config::Location> location) override {
    offers[adapter].home = {zone, location};
  }
  [[nodiscard]] bool is_survey() const override { return true; }

  std::map<std::string, Offer> offers;
  std::set<std::string> awaited;

 private:
  void take(const engine::Reading& reading) {
    const auto [adapter, native] = config::split_id(reading.id);
    auto& devices = offers[std::string{adapter}].devices;
    if (reading.kind == engine::Reading::Kind::removed) {
      devices.erase(std::string{native});
    } else {
      Offer::Device& device = devices[std::string{native}];
      if (!reading.state.is_null()) device.state = reading.state;
      expr::Value attributes =
          device.attributes.is_object() ? expr::working_copy(device.attributes) : expr::Value::object();
      for (const auto& [name, value] : reading.attributes.members()) {
        if (!value.is_null()) attributes.as_object().set(name, value);
      }
      device.attributes = expr::freeze(std::move(attributes));
    }
  }

  net::Loop& loop_;
  engine::Engine engine_;
};

}  // namespace

std::map<std::string, Offer> survey(const std::shared_ptr<const config::House>& house,
                                    const std::vector<adapters::AdapterType>& types) {
  net::Loop loop;
  Surveyor surveyor{loop, house};
  std::vector<std::unique_ptr<adapters::Adapter>> running;
  for (const config::Adapter& adapter : house->adapters) {
    if (!adapter.has_devices) continue;
    const auto type =
        std::ranges::find(types, adapter.type, [](const adapters::AdapterType& each) { return each.schema.type; });
    surveyor.offers.try_emplace(adapter.name);
    surveyor.awaited.insert(adapter.name);
    running.push_back(type->create(adapter, surveyor, loop));
  }
  for (const std::unique_ptr<adapters::Adapter>& adapter : running) adapter->attach();
  net::Timer deadline{loop};
  deadline.start(kPatience, [&] { loop.stop(); });
  if (!surveyor.awaited.empty()) loop.run();
  auto adapter = running.begin();
  for (const config::Adapter& each : house->adapters) {
    if (each.has_devices) surveyor.offers[each.name].catalogue = (*adapter++)->catalogue();
  }
  return surveyor.offers;
}

}  // namespace lamplighter::host
