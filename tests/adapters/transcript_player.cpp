#include "adapters/transcript_player.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "config/expressions.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "expr/time/time_text.hpp"

namespace lamplighter::test {
namespace {

using expr::Error;
using expr::Millis;
using expr::Value;

void require(bool holds, const std::string& otherwise) {
  if (!holds) throw Error{otherwise};
}

std::pair<std::string_view, std::string_view> split(std::string_view line, std::string_view separator = " ") {
  const std::size_t at = std::min(line.find(separator), line.size());
  return {line.substr(0, at), line.substr(std::min(at + separator.size(), line.size()))};
}

/// `...` stands for any text.
bool fits(std::string_view pattern, std::string_view text) {
  const std::size_t gap = pattern.find("...");
  if (gap == std::string_view::npos) return pattern == text;
  if (!text.starts_with(pattern.substr(0, gap))) return false;
  for (std::size_t at = gap; at <= text.size(); ++at) {
    if (fits(pattern.substr(gap + 3), text.substr(at))) return true;
  }
  return false;
}

/// With `%0A` and the like as the bytes that they stand for.
std::string unescaped(std::string_view text) {
  std::string bytes;
  for (; !text.empty(); text.remove_prefix(1)) {
    const bool is_escape = text.size() >= 3 && text[0] == '%';
    bytes += is_escape ? static_cast<char>(std::stoi(std::string{text.substr(1, 2)}, nullptr, 16)) : text[0];
    if (is_escape) text.remove_prefix(2);
  }
  return bytes;
}

}  // namespace

void TranscriptPlayer::play(std::string_view line) {
  const auto [verb, rest] = split(line);
  if (verb == "|") {
    (yaml_ += rest) += '\n';
    return;
  }
  if (!engine_) start();
  const auto has_rest = [rest = rest](const std::string& text) { return text.find(rest) != std::string::npos; };
  std::vector<std::string> alerts;
  for (const engine::Alert& alert : stepped().alerts()) alerts.push_back(alert.message);
  if (verb == "<" || verb == "<%") {
    require(is_connected_, "there is no connection");
    protocol_->hear(verb == "<" ? std::string{rest} : unescaped(rest));
  } else if (verb == ">" || verb == ">>") {
    expect_said(rest, verb == ">>");
  } else if (line == "silence") {
    require(protocol_->said.empty(), fmt::format("it has also said: {}", fmt::join(protocol_->said, "\n")));
  } else if (line == "skip") {
    protocol_->said.clear();
  } else if (line == "connect") {
    connect();
  } else if (line == "drop") {
    uplink_->lost("it closed the connection", adapters::Cure::time);
  } else if (line == "restart") {
    start();
  } else if (line == "reload") {
    reload();
  } else if (verb == "wait") {
    wait(expr::parse_duration(rest));
  } else if (verb == "set" || verb == "refused") {
    write(rest, verb == "refused");
  } else if (verb == "expect") {
    expect(split(rest, " => ").first, std::string{split(rest, " => ").second});
  } else if (verb == "warning") {
    const auto found = std::ranges::find_if(warnings_, has_rest);
    require(found != warnings_.end(), fmt::format("the warnings are: {}", fmt::join(warnings_, "\n")));
    warnings_.erase(found);
  } else if (line == "no warning") {
    require(warnings_.empty(), fmt::format("the warnings are: {}", fmt::join(warnings_, "\n")));
  } else if (verb == "alert" || line == "no alert") {
    require(verb == "alert" ? std::ranges::any_of(alerts, has_rest) : alerts.empty(),
            fmt::format("the alerts are: {}", fmt::join(alerts, "\n")));
  } else {
    throw Error{"this is no line of a transcript"};
  }
  settle();
}

void TranscriptPlayer::start() {
  if (!yaml_.empty()) house_ = house_from(std::exchange(yaml_, {}));
  require(house_ && !house_->adapters.empty(), "the house needs an adapter");
  for (engine::Record& record : engine_ ? engine_->take_unsaved() : std::vector<engine::Record>{})
    disk_[record.key] = std::move(record.json);
  std::vector<engine::Record> saved;
  for (const auto& [key, json] : disk_) {
    if (!json.empty()) saved.push_back({key, json});
  }
  is_connected_ = false;
  engine_.emplace(house_, engine::Engine::Options{.checks_itself = true});
  const engine::Outcome& outcome = engine_->start(now_, saved);
  uplink_.emplace(house_->adapters[0].name, "the hub", static_cast<Port&>(*this), loop_, adapters::Uplink::Hooks{});
  protocol_ = make_protocol(house_->adapters[0], *this, *uplink_, now_);
  protocol_->attach(house_->adapters[0]);
  release(outcome);
}

void TranscriptPlayer::reload() {
  house_ = house_from(std::exchange(yaml_, {}));
  const engine::Outcome& outcome = engine_->reload(now_, house_);
  protocol_->attach(house_->adapters[0]);
  release(outcome);
}

void TranscriptPlayer::connect() {
  require(!std::exchange(is_connected_, true), "it is connected already");
  uplink_.emplace(house_->adapters[0].name, "the hub", static_cast<Port&>(*this), loop_,
                  adapters::Uplink::Hooks{[this] { protocol_->connect(); }});
  uplink_->start();
}

Millis TranscriptPlayer::settle() {
  Millis next = engine::kNever;
  do {
    drain();
    if (is_connected_ && !uplink_->is_open()) {
      is_connected_ = false;
      protocol_->disconnect();
    }
    next = is_connected_ ? protocol_->keep_time() : engine::kNever;
  } while (has_backlog() || (is_connected_ && !uplink_->is_open()));
  return std::min(next, engine_->wake_at().value_or(engine::kNever));
}

void TranscriptPlayer::wait(Millis duration) {
  for (const Millis end = now_.steady + duration; now_.steady < end;) {
    const Millis passed = std::max<Millis>(std::min(settle(), end) - now_.steady, 1);
    now_.wall += passed;
    now_.steady += passed;
    StepLoop::play(engine::input::Tick{});
  }
}

void TranscriptPlayer::expect_said(std::string_view wanted, bool may_skip) {
  std::deque<std::string>& said = protocol_->said;
  const auto found = std::ranges::find_if(said, [&](const std::string& each) { return fits(wanted, each); });
  require(found != said.end() && (may_skip || found == said.begin()),
          fmt::format("it has said: {}", fmt::join(said, "\n")));
  said.erase(said.begin(), found + 1);
}

void TranscriptPlayer::write(std::string_view line, bool is_refused) {
  const auto [what, reason] = split(line, " => ");
  const auto [name, json] = split(what);
  const engine::Verdict verdict =
      StepLoop::play(engine::input::Write{{{std::string{name}, expr::freeze(expr::parse_json(json))}}});
  require(verdict.ok() != is_refused && verdict.reason.find(reason) != std::string::npos,
          verdict.ok() ? "it was accepted" : "it was refused: " + verdict.reason);
}

void TranscriptPlayer::expect(std::string_view question, const std::string& wanted) {
  const Value value = engine_->evaluate(config::compile_question(*house_, question));
  require(wanted == "unknown" ? value.is_unknown() : same_data(value, expr::freeze(expr::parse_json(wanted))),
          "it is " + (value.is_unknown() ? "unknown" : expr::to_json(value)));
}

void TranscriptPlayer::write(engine::Input input, const OnVerdict& done) { done(StepLoop::play(input)); }

void TranscriptPlayer::deliver(const engine::Command& command, const std::string& id) {
  require(command.adapter == 0, "only the first adapter is played");
  protocol_->command(std::string{config::split_id(id).native}, command.setting);
}

void TranscriptPlayer::deliver(const engine::Outgoing& outgoing) {
  const auto done = [this, ticket = outgoing.ticket](const Value& value, const std::string& error) {
    if (ticket != 0) enqueue(engine::input::Result{ticket, error.empty(), value, error});
    if (ticket == 0 && !error.empty()) enqueue(engine::input::Alert{"effect", error});
  };
  require(outgoing.adapter == 0, "only what goes through the first adapter is played");
  uplink_->is_up() ? protocol_->send(outgoing, done) : done({}, uplink_->not_connected());
}

void TranscriptPlayer::write_log(const engine::Log& line) {
  if (line.severity >= engine::Severity::warning && !line.is_alert) warnings_.push_back(line.text);
}

void TranscriptPlayer::observe(const engine::Outcome& outcome) { protocol_->observe(outcome); }

}  // namespace lamplighter::test
