#include "support/recording.hpp"

#include <algorithm>

namespace lamplighter::test {

using engine::Millis;
using engine::Reading;
namespace input = engine::input;

namespace {

/// 2027-01-13 18:00 UTC.
constexpr Millis kStart = 1'799'863'200'000;

}  // namespace

Recording::Recording(std::shared_ptr<const config::House> house, std::uint64_t seed)
    : house_{std::move(house)}, random_{seed}, now_{kStart, 1'000} {
  for (const config::Entity& entity : house_->entities) {
    if (!entity.is_virtual()) devices_[entity.id] = false;
  }
  start();
}

void Recording::start() {
  std::vector<engine::Record> saved;
  for (const auto& [key, json] : disk_) {
    if (!json.empty()) saved.push_back({key, json});
  }
  engine_ = std::make_unique<engine::Engine>(house_, engine::Engine::Options{random_.next()});
  recorder_ = std::make_unique<store::Recorder>(*engine_);
  carry_out(recorder_->start(now_, std::move(saved)));
  input::Report all;
  for (const auto& [id, state] : devices_) all.readings.push_back({id, Reading::Kind::sync, state});
  apply(all);
  apply(input::Link{"hub"});
}

void Recording::apply(const engine::Input& given) {
  if (const auto* report = std::get_if<input::Report>(&given)) {
    for (const Reading& each : report->readings) devices_[each.id] = each.state;
  }
  carry_out(recorder_->step(now_, given));
}

void Recording::report(const std::string& id, const expr::Value& state) {
  apply(input::Report{{{"hub>" + id, Reading::Kind::live, state}}});
}

void Recording::carry_out(const engine::Outcome& outcome) {
  for (const store::Entry::Output& output : store::outputs_of(engine_->core(), outcome.effects)) {
    ++outputs_;
    const Millis due = now_.steady + static_cast<Millis>(random_.next() % 1'500);
    if (output.ticket != 0)
      answers_.emplace(due, input::Result{output.ticket, random_.next() % 2 == 0, random_.next() % 10, "no luck"});
    if (output.is_command() && (deafness == 0 || random_.next() % deafness != 0))
      answers_.emplace(due, input::Report{{{output.what, Reading::Kind::live, output.value["state"]}}});
  }
}

void Recording::advance(Millis duration) {
  for (const Millis end = now_.steady + duration; now_.steady < end;) {
    const std::optional<Millis> wake = engine_->wake_at();
    const Millis timer = wake ? *wake + static_cast<Millis>(random_.next() % 3) : engine::kNever;
    const Millis answer = answers_.empty() ? engine::kNever : answers_.begin()->first;
    const Millis next = std::max(std::min({timer, answer, end}), now_.steady);
    now_.wall += next - now_.steady;
    now_.steady = next;
    if (answer <= next) {
      apply(answers_.extract(answers_.begin()).mapped());
    } else if (timer <= next) {
      apply(input::Tick{});
    }
  }
}

void Recording::restart(Millis down) {
  for (engine::Record& record : engine_->take_unsaved()) disk_[record.key] = std::move(record.json);
  answers_.clear();
  now_ = {now_.wall + down, 1'000};
  start();
}

void Recording::reload(std::shared_ptr<const config::House> house) {
  house_ = std::move(house);
  carry_out(recorder_->reload(now_, house_));
}

}  // namespace lamplighter::test
