#include "engine/trace/tracer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "expr/text/unicode.hpp"
#include "expr/time/time_text.hpp"

namespace lamplighter::engine {
namespace {

constexpr std::size_t kMostNotes = 20'000;
constexpr std::size_t kLongestProblem = 1'000;

std::uint64_t key_of(Cell cell) { return (std::uint64_t{cell.index} << 8U) | static_cast<std::uint64_t>(cell.kind); }

/// The subject of the calls that name no device.
constexpr const char* kAnyCall = "(call)";
constexpr const char* kManualKey = "manual";
/// A loop may choose again and again.
constexpr std::size_t kLongestToExtend = 200;
constexpr std::size_t kMostCalled = 50;
/// A change that comes later is not put down to a call.
constexpr Millis kLongestCall = 2 * expr::kMinute;

/// Being set off and then held back is nearer than not being set off.
std::string tag_of_miss(RuleEvent event, const Grounds& grounds) {
  const bool is_set_off =
      event != RuleEvent::when_not_met && event != RuleEvent::left_alone && event != RuleEvent::still_chooses;
  const std::size_t distance = is_set_off ? 0 : std::max<std::size_t>(grounds.facts.size(), 1);
  return fmt::format("{} {} {:x}", distance, static_cast<int>(event), grounds.which);
}

}  // namespace

std::string Tracer::from_outside() const { return who_.empty() ? "from outside" : "from outside by " + who_; }

void Tracer::called(NoteId call, std::span<const EntityId> targets) {
  if (call == kNone) return;
  const Note own = note(call);
  const auto keep = [&](EntityId entity, const std::string& subject) {
    calls_[entity] = clock_.now();
    add({.kind = own.kind,
         .subject = subject,
         .text = own.text,
         .place = own.place,
         .cause = own.cause,
         .key = kCallKey,
         .is_private = own.is_private});
    if (Note& copy = step_.outcome().notes.back(); copy.cause == kNone)
      std::tie(copy.earlier_subject, copy.earlier) = std::tie(own.subject, own.earlier);
  };
  for (const EntityId each : targets.first(std::min(targets.size(), kMostCalled))) keep(each, entities_.name_of(each));
  if (targets.size() != 1 || entities_.is_button(targets.front())) keep(kNone, kAnyCall);
}

void Tracer::follow_call(EntityId entity, Note& change) const {
  for (const EntityId target : {entity, kNone}) {
    const auto call = calls_.find(target);
    if (call == calls_.end() || clock_.now() - call->second > kLongestCall) continue;
    change.earlier = kCallKey;
    if (target == kNone) change.earlier_subject = kAnyCall;
    return;
  }
}

NoteId Tracer::stopping(InstanceId id) {
  Author author = author_of(id);
  if (place_.file != kNone) author.place = place_;
  return rule(author, RuleEvent::stopped, cause_, {}, cause_ == kNone ? ", " + from_outside() : "");
}

void Tracer::begin_attempt() {
  who_.clear();
  stirred_.clear();
  if (!latest_.empty()) latest_ = decltype(latest_){};
}

NoteId Tracer::add(Note note) {
  std::vector<Note>& notes = step_.outcome().notes;
  if (!is_on_ || notes.size() >= kMostNotes) return kNone;
  note.at = clock_.wall();
  notes.push_back(std::move(note));
  return static_cast<NoteId>(notes.size() - 1);
}

void Tracer::append(NoteId id, std::string_view words) {
  if (id != kNone) note(id).text += words;
}

Tracer::Because Tracer::because(const Cause& cause) {
  const Place place = std::holds_alternative<cause::Tie>(cause) ? place_ : Place{};
  if (!is_on_) return {*this, kNone, place};
  Note link = describe(entities_, cause);
  link.cause = cause_;
  if (link.place.file == kNone) link.place = place;
  return {*this, add(std::move(link)), place};
}

NoteId Tracer::occurred(const Occurrence& occurrence, bool is_unused) {
  using Kind = Occurrence::Kind;
  Note note;
  switch (occurrence.kind) {
    case Kind::entity: note = describe_entity_change(entities_, occurrence, cause_ == kNone); break;
    case Kind::variable:
      // A game's many private moves are not worth their words.
      if (!house_.variables[occurrence.subject].is_journaled && house_.variables[occurrence.subject].is_private)
        return cause_;
      note = describe_variable_change(entities_, occurrence, cause_ == kNone);
      break;
    case Kind::named: note.text = fmt::format("the event {} came", expr::in_quotes(occurrence.name)); break;
    case Kind::message: note.text = "a message came on " + occurrence.name; break;
    case Kind::request: note.text = "a request came for " + occurrence.name; break;
    case Kind::start: note.text = "the engine started"; break;
    case Kind::run:
    case Kind::run_reset: note.text = house_.rules[occurrence.subject].name + " was ordered to run"; break;
    case Kind::result:
    case Kind::hangup: return cause_;
  }
  // A large hub's readings would keep the disk busy.
  const bool is_switched = !occurrence.before.value.is_unknown() && !occurrence.after.value.is_number() &&
                           !same_data(occurrence.before.value, occurrence.after.value);
  if (is_unused && !is_switched) note.kind = Note::Kind::link;
  if (occurrence.kind == Kind::entity && occurrence.by == Actor::call && note.earlier.empty())
    follow_call(occurrence.subject, note);
  if (cause_ == kNone && occurrence.written && occurrence.by == Actor::person) note.text += ", " + from_outside();
  note.cause = cause_;
  note.place = place_;
  const NoteId id = add(std::move(note));
  if (occurrence.kind == Kind::variable) latest_[key_of({Cell::Kind::variable, occurrence.subject})] = id;
  // A command has not changed its device yet.
  if (occurrence.kind == Kind::entity && (!occurrence.written || entities_.spec(occurrence.subject).is_virtual()))
    latest_[key_of({Cell::Kind::entity, occurrence.subject})] = id;
  return id;
}

NoteId Tracer::write(EntityId entity, const Value& setting, WriteEvent event, std::string_view detail, Actor by) {
  if (!is_on_) return kNone;
  const Note fate = describe(event, detail);
  const bool is_command = fate.kind == Note::Kind::commanded;
  const std::string& name = entities_.name_of(entity);
  return add({.kind = entities_.spec(entity).is_journaled ? fate.kind : Note::Kind::link,
              .subject = name,
              .text = fmt::format("setting {} to {} {}{}", name, setting_in_words(entities_, setting),
                                  cause_ == kNone && by == Actor::person ? from_outside() + ' ' : "", fate.text),
              .place = place_,
              .cause = is_command ? cause_ : kNone,
              .key = is_command ? command_key(setting) : "",
              .earlier = is_command ? "" : command_key(setting)});
}

void Tracer::refusal(const std::string& name, bool is_private, const Value& value, const std::string& reason) {
  const std::string setting = fmt::format("setting {} to {}", name, setting_in_words(entities_, value));
  add({.kind = Note::Kind::failed,
       .subject = name,
       .text = reason.starts_with(setting)
                   ? reason
                   : fmt::format("{}{} was {}{}", setting, cause_ == kNone ? ' ' + from_outside() : "",
                                 reason.starts_with("refused") ? "" : "refused: ", reason),
       .place = place_,
       .cause = cause_,
       .is_private = is_private});
}

void Tracer::fault(Place place, std::string_view owner, const std::string& problem) {
  if (!is_on_) return;
  const RuleId rule = id_in(house_.rule_ids, owner);
  const VariableId variable = id_in(house_.variable_ids, owner);
  if (rule == kNone && variable == kNone) return;
  const Author author = rule != kNone ? author_of(house_.rules[rule]) : author_of(house_.variables[variable]);
  if (!author.is_journaled) return;
  add({.kind = Note::Kind::failed,
       .subject = author.subject,
       .text = author.name + " failed: " + problem.substr(0, expr::byte_of_character(problem, kLongestProblem)),
       .place = place,
       .cause = cause_,
       .is_private = house_.has_private_values() || author.is_private});
}

NoteId Tracer::enabling(RuleId id) {
  if (!is_on_) return kNone;
  const bool is_enabled = instances_.is_enabled(id);
  const Author author = author_of(house_.rules[id]);
  return latest_[key_of({Cell::Kind::rule, id})] =
             add({.kind = !author.is_journaled ? Note::Kind::link
                          : is_enabled         ? Note::Kind::changed
                                               : Note::Kind::blocked,
                  .subject = author.subject,
                  .text = fmt::format("{} was {}{}", author.name, is_enabled ? "enabled" : "disabled",
                                      cause_ == kNone ? ", " + from_outside() : ""),
                  .place = place_,
                  .cause = cause_,
                  .key = is_enabled ? "" : kDisabledKey,
                  .is_private = author.is_private});
}

NoteId Tracer::rule(const Author& author, RuleEvent event, NoteId cause, const Evidence& evidence,
                    std::string_view detail) {
  const Note what = describe(event, detail);
  const Grounds& grounds = evidence.grounds;
  const auto may_expire = [](const Evidence::Verdict& each) {
    return each.condition->option && each.condition->option->identity.may_expire;
  };
  const auto is_window = [](const Evidence::Verdict& each) {
    return each.condition->kind == config::Condition::Kind::window;
  };
  // With a time window beside it, the timer that is due may as well be that one's.
  const bool ends_count = cause == kNone && step_.is_timer() && std::ranges::any_of(evidence.verdicts, may_expire) &&
                          std::ranges::none_of(evidence.verdicts, is_window);
  return add({.kind = author.is_journaled ? what.kind : Note::Kind::link,
              .subject = author.subject,
              .text = fmt::format("{} {}{}{}", author.name, what.text, grounds.facts.empty() ? "" : ", with ",
                                  in_words(grounds)),
              .place = author.place,
              .cause = cause,
              .key = event == RuleEvent::left_to_person ? kManualKey : "",
              .earlier = ends_count ? "count " + author.key : "",
              .is_private = author.is_private || grounds.is_private,
              .tag = what.kind == Note::Kind::blocked ? tag_of_miss(event, grounds) : "",
              .instance = author.key});
}

void Tracer::counts(const Author& author, const Evidence& evidence, NoteId cause) {
  for (const auto& [place, needed, key, change] :
       author.is_journaled ? std::span{evidence.holds} : std::span<const Evidence::Hold>{}) {
    const NoteId id = rule(author, RuleEvent::began_count, change != kNone ? change : cause, {},
                           fmt::format("the {} of its `for`", expr::format_duration(needed)));
    if (id != kNone) std::tie(note(id).place, note(id).key) = std::tie(place, key);
  }
  if (!author.is_journaled) return;
  for (const auto& [condition, needed, broke_after, grounds] : evidence.counts) {
    const Evidence leaves{.grounds = grounds};
    const std::string_view key = condition->option->identity.key;
    const std::string length = expr::format_duration(needed);
    const NoteId id =
        broke_after >= 0
            ? rule(author, RuleEvent::lost_count, cause, leaves,
                   fmt::format("the `{}` broke after {} of {}", key, expr::format_duration(broke_after), length))
            : rule(author, RuleEvent::began_count, cause, leaves, fmt::format("the {} of its `{}`", length, key));
    if (id == kNone) return;
    note(id).place = condition->place;
    if (broke_after >= 0) continue;
    note(id).key = "count " + author.key;
    note(id).tag = key;
  }
}

void Tracer::misses(Author author, const Evidence& evidence) {
  for (const auto& [place, wall, late] : evidence.misses) {
    author.place = place;
    rule(author, RuleEvent::missed_time, kNone, {},
         fmt::format("{}: Lamplighter was down or its clock was wrong then, and the rule may be at most {} late",
                     expr::format_time("%F %T", wall, house_.zone), expr::format_duration(late)));
  }
}

NoteId Tracer::run_started(InstanceId id, Sequence run, bool is_background) {
  NoteId start = cause_;
  if (is_on_ && (start == kNone || is_background || !note(start).key.empty()))
    start = rule(author_of(id), is_background ? RuleEvent::started_routine : RuleEvent::left_queue, start);
  if (start != kNone) note(start).key = fmt::format("run {}", run);
  return start;
}

NoteId Tracer::run_resumed(const Author& author, Sequence run, RuleEvent event, NoteId cause) {
  const NoteId id = author.is_journaled ? rule(author, event, cause) : kNone;
  if (id != kNone) note(id).earlier = fmt::format("run {}", run);
  return id;
}

std::uint64_t Tracer::print_of(const Evidence& evidence) const {
  std::uint64_t verdicts = 0;
  for (const Evidence::Verdict& each : evidence.verdicts)
    verdicts = (verdicts * 3) + static_cast<std::uint64_t>(each.truth) + 1;
  for (const auto& [cell, member] : evidence.reads) {
    const Facts& facts = cell.kind == Cell::Kind::entity ? entities_.facts(cell.index) : variables_[cell.index].facts;
    verdicts = (verdicts * 3) + (facts.value.is_bool() && facts.is_on() ? 1 : facts.available ? 0 : 2);
  }
  return verdicts;
}

bool Tracer::has_new_grounds(InstanceId id, const Grounds& grounds) {
  grounds_.grow_to(instances_.size());
  return grounds_[id] != grounds.which && std::exchange(grounds_.edit(id), grounds.which) != grounds.which;
}

void Tracer::evaluated(VariableId id, const Evidence& evidence, NoteId cause) {
  conditions_.grow_to(house_.variables.size());
  const std::uint64_t print = print_of(evidence);
  if (conditions_[id] == print) return;
  conditions_.edit(id) = print;
  stirred_.emplace_back(id, cause);
}

void Tracer::branched(const Author& author, const Grounds& grounds) {
  if (cause_ == kNone || grounds.facts.empty() || note(cause_).subject != author.subject ||
      note(cause_).text.size() > kLongestToExtend)
    return;
  note(cause_).text += ", and chose its actions with " + in_words(grounds);
  note(cause_).is_private |= grounds.is_private;
}

NoteId Tracer::manual_ended(InstanceId id) {
  const NoteId end = rule(author_of(id), RuleEvent::manual_ended, kNone);
  if (end != kNone) note(end).earlier = kManualKey;
  return end;
}

bool Tracer::is_news(InstanceId id, const Evidence& evidence, bool is_manual) {
  const std::uint64_t verdicts = (print_of(evidence) * 2) + (is_manual ? 1 : 0);
  verdicts_.grow_to(instances_.size());
  return std::exchange(verdicts_.edit(id), verdicts) != verdicts;
}

NoteId Tracer::latest_about(Cell cell) const {
  const auto found = latest_.find(key_of(cell));
  return found == latest_.end() ? kNone : found->second;
}

NoteId Tracer::latest_cause(const Evidence& evidence, std::span<const std::uint32_t> inbox, RuleId rule) const {
  NoteId latest = kNone;
  if (!is_on_) return latest;
  const auto consider = [&](NoteId id) { latest = latest == kNone || (id != kNone && id > latest) ? id : latest; };
  for (const Evidence::Read& read : evidence.reads) consider(latest_about(read.cell));
  for (const std::uint32_t position : inbox) consider(scheduler_.happened()[position].note);
  return latest != kNone || rule == kNone ? latest : latest_about({Cell::Kind::rule, rule});
}

Author Tracer::author_of(const config::Rule& rule) const {
  Author author{rule.name, rule.name, {}, rule.place, rule.is_private, rule.persist};
  if (rule.keeps != kNone) {
    author.subject = entities_.name_of(rule.keeps);
    author.name = "the keep of " + author.subject;
  }
  return author;
}

Author Tracer::author_of(InstanceId id, std::optional<Place> place) const {
  const Instance& instance = instances_[id];
  Author author = author_of(instances_.rule_of(id));
  author.key = instance.key;
  author.place = place.value_or(author.place);
  if (!instance.key.empty()) {
    author.name += " for " + in_words(entities_, instance.item);
    author.is_private |= !instance.item.is_entity() && house_.has_private_values();
  }
  return author;
}

Author Tracer::author_of(const config::Variable& variable) {
  return {variable.name, variable.name, {}, variable.place, variable.is_private, variable.is_journaled};
}

}  // namespace lamplighter::engine
