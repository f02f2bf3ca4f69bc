#include "adapters/mqtt/device_state.hpp"

#include <algorithm>

namespace lamplighter::adapters::mqtt {
namespace {

using engine::Reading;
using expr::Millis;

constexpr Millis kAnswerTime = 5 * expr::kSecond;

std::unique_ptr<Later> boxed(std::optional<Later> later) {
  return later ? std::make_unique<Later>(std::move(*later)) : nullptr;
}

}  // namespace

DeviceState::DeviceState(std::unique_ptr<Device> device, const engine::Facts* saved, Millis age, bool is_guessed,
                         Millis now)
    : device_{std::move(device)} {
  unreported_.add_all(traits().description);
  if (saved == nullptr) {
    state_ = or_unknown(traits().initial);
    if (!traits().initial.is_null()) heard_at_ = now;
    if (is_guessed && traits().takes_commands && !traits().initial.is_null()) unreported_.add("guessed", true);
    return;
  }
  known_ = saved->value;
  if (saved->available || (traits().takes_commands && !saved->is_stateless) || traits().is_button) state_ = known_;
  heard_at_ = now - age;
  device_->resume(saved->attributes);
  if (traits().off_after > 0 && expr::to_truth(state_)) later_ = boxed(Later{heard_at_ + traits().off_after, false});
  // Whatever it was doing is over.
  if (saved->is_moving()) unreported_.put("moving", {});
  is_doubted_ = !saved->attributes["inexact"].is_null() && unreported_["inexact"].is_null();
}

bool DeviceState::awaits_answer(Millis now) const { return now - asked_at_ < kAnswerTime; }

void DeviceState::note_presence(const News& news, const Message& message) {
  if (news.is_verdict || (news.is_report && !message.retained && !traits().is_relayed)) offline_.clear();
  if (news.online.has_value()) std::erase(offline_, message.topic);
  if (news.online == false) offline_.push_back(message.topic);
}

bool DeviceState::take_return(const Value& state, Millis now) {
  const bool differs = state.is_bool() && state_.is_bool() && !same_data(state, state_);
  return differs && traits().takes_commands && now - std::exchange(returned_at_, config::kLongAgo) < kAnswerTime;
}

DeviceState::Taken DeviceState::take(News news, const Delivery& delivery) {
  // A cache may be minutes old. It is better than nothing, but not than what was heard.
  if (news.is_replay && (!state_.is_unknown() || traits().is_button)) return {};
  if (news.is_replay && !known_.is_null() && delivery.at - heard_at_ < traits().longest_silence) news.state = known_;
  const bool is_old = delivery.message.retained || news.is_replay;
  const bool was_offline = !offline_.empty();
  note_presence(news, delivery.message);
  if (is_old && traits().is_button) news.state = {};
  const bool speaks = news.is_report && !is_old;
  const bool was_away = speaks && !was_offline && take_return(news.state, delivery.at);
  // A bridge that comes back says nothing of its devices.
  const bool is_back = was_offline && offline_.empty() && !speaks;
  if (is_back && delivery.message.topic.starts_with(traits().bridged_as)) note_return(delivery.at);
  if (!news.state.is_null() || speaks) {
    // An old message that says what was known does not make the device any fresher.
    const bool is_known = is_old && traits().expire_after > 0 && same_data(known_, news.state);
    if (!is_known) heard_at_ = delivery.at;
    is_expired_ = false;
    is_heard_ = true;
    has_spoken_ |= !is_old;
    if (!is_old) asked_at_ = config::kLongAgo;
  }
  const bool has_news = !news.state.is_null() || !news.attributes.empty() || speaks || was_offline != !offline_.empty();
  if (!news.state.is_null() && std::exchange(is_doubted_, false) && news.attributes["inexact"].is_null())
    unreported_.put("inexact", {});
  if (news.is_replay) doubt();
  if (news.later) news.later->delay += delivery.at;
  if (!news.state.is_null() || news.later) later_ = boxed(std::move(news.later));
  if (!news.state.is_absent()) known_ = news.state;
  if (!news.state.is_null()) state_ = std::move(news.state);
  if (unreported_.empty()) {
    unreported_ = std::move(news.attributes);
  } else {
    unreported_.add_all(news.attributes.take());
  }
  if (!has_news) return {};
  if (!known_.is_null()) expire_if_due(delivery.at);
  const bool is_live = speaks && (traits().is_button || !delivery.is_answer);
  return {is_old    ? Reading::Kind::retained
          : is_live ? Reading::Kind::live
                    : Reading::Kind::sync,
          !news.by && delivery.at < affected_until_ ? engine::Actor::call : news.by, is_back, was_away};
}

void DeviceState::expire_if_due(Millis now) {
  if (traits().expire_after == 0 || heard_at_ + traits().expire_after > now) return;
  // One that has never spoken has not fallen silent.
  is_expired_ = heard_at_ != config::kLongAgo;
  state_ = Value::unknown();
}

void DeviceState::doubt() {
  if (!traits().takes_commands || !traits().description["inexact"].is_null()) return;
  is_doubted_ = true;
  unreported_.add("inexact", true);
}

bool DeviceState::take_stock(Millis now) {
  expire_if_due(now);
  const Device::Traits& own = traits();
  if (own.expire_after == 0 && now - heard_at_ > own.longest_silence && !own.takes_commands && !own.is_button)
    state_ = Value::unknown();
  // What takes commands keeps its last state however old, but no command is left out on the strength of that.
  if (!is_heard_ && !state_.is_unknown()) doubt();
  return (!is_heard_ || own.is_always_asked) && offline_.empty();
}

bool DeviceState::note_commanded(const Value& setting, Millis now) {
  affected_until_ = returned_at_ = config::kLongAgo;
  // It will not arrive where it was heading.
  if (expr::to_truth(setting["stop"]) && std::exchange(later_, nullptr)) {
    unreported_.put("moving", {});
    return true;
  }
  if (!traits().is_assumed || traits().is_button || expr::to_truth(setting["stop"])) return false;
  for (const auto& [name, value] : setting.members()) {
    if (name.as_text() == "state") {
      state_ = value;
    } else if (name.as_text() != "code" && name.as_text() != "open") {
      unreported_.put(name.as_text(), value);
    }
  }
  if (setting["position"].is_number() && setting["state"].is_null()) state_ = setting["position"].as_number() > 0;
  if (!std::exchange(has_spoken_, true)) unreported_.put("guessed", {});
  later_ = boxed(device_->ending_of(setting));
  if (later_) later_->delay += now;
  return true;
}

void DeviceState::lose_track() {
  is_heard_ = has_spoken_ = false;
  // A bridge keeps these on the broker, so one that is not heard again has been cleared.
  if (traits().is_relayed) offline_.clear();
  device_->lose_track();
}

Millis DeviceState::deadline() const {
  const bool may_expire = traits().expire_after > 0 && !is_expired_ && heard_at_ != config::kLongAgo;
  return std::min(later_ ? later_->delay : engine::kNever,
                  may_expire ? heard_at_ + traits().expire_after : engine::kNever);
}

bool DeviceState::reach_deadline(Millis now) {
  const bool is_later = later_ && later_->delay <= now;
  if (is_later) {
    known_ = state_ = later_->state;
    unreported_.add_all(later_->attributes);
    later_.reset();
  }
  const bool was_expired = is_expired_;
  expire_if_due(now);
  return is_later || was_expired != is_expired_;
}

Reading DeviceState::reading(Reading::Kind kind) {
  return {.kind = kind,
          .state = offline_.empty() ? state_ : Value::unknown(),
          .attributes = unreported_.take(),
          .is_reachable = state_.is_unknown() && traits().takes_commands && offline_.empty() && !is_expired_};
}

}  // namespace lamplighter::adapters::mqtt
