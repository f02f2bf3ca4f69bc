#include "adapters/mqtt/session.hpp"

#include <algorithm>

#include "adapters/mqtt/filters.hpp"
#include "model/topics.hpp"

namespace lamplighter::adapters::mqtt {
namespace {

using engine::Now;

/// A broker drops what it cannot queue, so the retained messages are asked for in portions.
constexpr std::size_t kFiltersAtOnce = 200;
constexpr Millis kQuiet = 30;
constexpr std::size_t kMostHeld = 10'000;
constexpr std::size_t kMostHeldBytes = 64U << 20U;
/// Never subscribed to.
constexpr const char* kBarrier = "lamplighter-has-subscribed";

}  // namespace

Session::Session(const config::Adapter& adapter, Port& port, Reporter& reporter, Wire& wire)
    : name_{adapter.name}, reporter_{reporter}, port_{port}, wire_{wire}, devices_{adapter, port, reporter, wire} {
  const bool exposes = !adapter.settings["expose"].is_null() || !adapter.settings["read_only"].is_null();
  if (exposes && !port.is_survey() && adapter.settings["shadow"].is_null())
    mirror_.emplace(adapter.settings, port, reporter, wire);
}

std::optional<Message> Session::will() const { return mirror_ ? std::optional{mirror_->will()} : std::nullopt; }

void Session::attach(Now now) {
  event_topics_.clear();
  event_filters_.clear();
  for (const std::string& filter :
       std::ranges::find(port_.engine().house().adapters, name_, &config::Adapter::name)->topics) {
    if (has_wildcard(filter)) {
      event_filters_.push_back(filter);
    } else {
      event_topics_.insert(filter);
    }
  }
  devices_.attach(now);
  const std::vector<std::string> new_topics = devices_.take_new_topics(now);
  if (mirror_) mirror_->attach();
  if (phase_ != Phase::down) resubscribe(new_topics);
}

void Session::resubscribe(const std::vector<std::string>& to_replay) {
  std::vector<std::string> wanted = devices_.filters();
  wanted.insert(wanted.end(), event_topics_.begin(), event_topics_.end());
  wanted.insert(wanted.end(), event_filters_.begin(), event_filters_.end());
  if (mirror_) std::ranges::move(mirror_->filters(), std::back_inserter(wanted));
  const std::set<std::string> before = std::exchange(subscribed_, without_overlaps(wanted));
  for (const std::string& filter : before) {
    if (subscribed_.contains(filter)) continue;
    std::erase(to_subscribe_, filter);
    ++unsubscribing_;
    wire_.unsubscribe(filter);
  }
  // Subscribing again is the only way to get a retained message for a device that is new.
  const std::set<std::string> replayed{to_replay.begin(), to_replay.end()};
  for (const std::string& filter : subscribed_) {
    const auto is_covered = [&](const std::string& topic) { return config::topic_matches(filter, topic); };
    if (!before.contains(filter) || replayed.contains(filter) ||
        (has_wildcard(filter) && std::ranges::any_of(replayed, is_covered)))
      to_subscribe_.push_back(filter);
  }
  subscribe_next();
}

void Session::subscribe_next() {
  if (!unacknowledged_.empty()) return;
  for (; !to_subscribe_.empty() && unacknowledged_.size() < kFiltersAtOnce; to_subscribe_.pop_front())
    unacknowledged_.push_back(std::move(to_subscribe_.front()));
  if (!unacknowledged_.empty()) {
    wire_.subscribe(unacknowledged_);
  } else if (phase_ == Phase::subscribing) {
    phase_ = Phase::settling;
    ++unsubscribing_;
    wire_.unsubscribe(kBarrier);
  }
}

void Session::on_connected() {
  held_bytes_ = 0;
  phase_ = Phase::subscribing;
  resubscribe({});
}

void Session::on_subscribed(const std::vector<std::size_t>& refused) {
  for (const std::size_t at : refused) {
    if (at < unacknowledged_.size())
      reporter_.complain(unacknowledged_[at], "the broker does not let this user subscribe");
  }
  unacknowledged_.clear();
  subscribe_next();
}

void Session::on_unsubscribed(Now now) {
  if (--unsubscribing_ == 0 && phase_ == Phase::settling) settled_at_ = now.steady + kQuiet;
}

void Session::on_message(Message message, Now now) {
  if (message.payload.size() > kLargestPayload) {
    reporter_.complain(message.topic, "a message of more than 8 MiB was dropped");
  } else if (phase_ == Phase::up || message.retained) {
    if (settled_at_ != engine::kNever) settled_at_ = now.steady + kQuiet;
    deliver(std::move(message), now);
  } else if (held_.size() < kMostHeld && held_bytes_ < kMostHeldBytes) {
    held_bytes_ += message.payload.size();
    held_.push_back(std::move(message));
  } else {
    catch_up(now);
    deliver(std::move(message), now);
  }
}

void Session::deliver(Message message, Now now) {
  devices_.hear(message, now);
  if (mirror_) mirror_->hear(message);
  const auto matches = [&](const std::string& filter) { return config::topic_matches(filter, message.topic); };
  if (!message.retained && (event_topics_.contains(message.topic) || std::ranges::any_of(event_filters_, matches)))
    reporter_.submit(engine::input::Message{name_, std::move(message.topic), std::move(message.payload)});
}

void Session::catch_up(Now now) {
  phase_ = Phase::up;
  settled_at_ = engine::kNever;
  devices_.open(now);
  if (mirror_) mirror_->open();
  reporter_.caught_up();
  for (Message& message : std::exchange(held_, {})) deliver(std::move(message), now);
}

Millis Session::on_time(Now now) {
  const bool has_settled = settled_at_ <= now.steady;
  const std::vector<std::string> new_topics =
      has_settled || phase_ == Phase::up ? devices_.take_new_topics(now) : std::vector<std::string>{};
  // The states of the devices that have announced themselves are part of catching up.
  if (has_settled && !new_topics.empty()) {
    phase_ = Phase::subscribing;
    settled_at_ = engine::kNever;
  } else if (has_settled) {
    catch_up(now);
  }
  if (!new_topics.empty()) resubscribe(new_topics);
  devices_.on_time(now);
  return next_deadline();
}

void Session::on_disconnected() {
  phase_ = Phase::down;
  subscribed_.clear();
  to_subscribe_.clear();
  unacknowledged_.clear();
  unsubscribing_ = 0;
  settled_at_ = engine::kNever;
  held_.clear();
  devices_.close();
  if (mirror_) mirror_->close();
}

void Session::observe(const engine::Outcome& outcome) {
  if (mirror_) mirror_->observe(outcome);
}

}  // namespace lamplighter::adapters::mqtt
