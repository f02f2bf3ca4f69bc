#include "store/why/explanation.hpp"

#include <algorithm>

namespace lamplighter::store {
namespace {

using engine::Millis;
using Kind = engine::Note::Kind;
using Stories = std::vector<Story>;

/// Of one moment, or since the last change.
constexpr std::size_t kMostTold = 10;
/// How far back it looks among the stories of one kind, and how many different misses of one rule it tells.
constexpr std::size_t kMostSearched = 100;
constexpr std::size_t kMostMisses = 3;

bool is_event(const Story& story) { return story.kind == Kind::changed || story.kind == Kind::fired; }
bool is_absence(const Story& story) { return story.tag == engine::kAwayTag || story.tag == engine::kBackTag; }
bool is_miss(const Story& story) { return !story.tag.empty() && story.tag.front() <= '9'; }

/// Something that is so, rather than something that happened.
Story remark(const std::string& subject, Millis at, std::string text, std::string source = {}) {
  return {.subject = subject,
          .kind = Kind::blocked,
          .serial = INT64_MAX,
          .chain = {{at, std::move(text), std::move(source)}}};
}

class Explanation {
 public:
  Explanation(StoryReader& reader, const RecordMap& rules, const Question& question)
      : reader_{reader}, rules_{rules}, question_{question} {}

  Stories find() {
    stories_ = read(question_.subject, kMostTold);
    const auto is_before = [&](const Story& story) { return story.at() < question_.from; };
    if (std::ranges::any_of(stories_, [&](const Story& story) { return is_event(story) && !is_before(story); })) {
      std::erase_if(stories_, is_before);
      return std::move(stories_);
    }
    keep_from_last_change();
    choose_among_own_misses();
    for (const Question::Writer& each : question_.writers) add_writer(each);
    add_outage();
    if (question_.is_unnamed && state_tag_ != engine::kOnTag && state_tag_ != engine::kOffTag)
      add(remark(question_.subject, moment(),
                 "numbers and attributes of " + question_.subject + " are recorded only while a rule uses it"));
    return std::move(stories_);
  }

 private:
  [[nodiscard]] Millis moment() const { return std::min(question_.until, question_.asked_at); }

  Stories read(const std::string& subject, std::size_t count, std::optional<Kind> kind = {},
               std::string_view key = {}) {
    return reader_.latest(subject, question_.until, count, kind, key);
  }

  void add(Story story) {
    const auto is_it = [&](const Story& each) { return each.serial == story.serial && each.subject == story.subject; };
    if (std::ranges::none_of(stories_, is_it)) stories_.push_back(std::move(story));
  }

  /// A dropout that leaves it as it was is told, but is not the change that is asked about.
  void keep_from_last_change() {
    if (std::ranges::none_of(stories_, is_event)) {
      for (const Kind kind : {Kind::changed, Kind::fired})
        std::ranges::move(read(question_.subject, 1, kind), std::back_inserter(stories_));
    }
    const auto last = std::ranges::find_if(stories_, is_event);
    if (last == stories_.end()) return;
    since_ = last->serial;
    state_tag_ = last->tag;
    // A variable fails first, and then becomes unknown.
    const auto next = last + 1;
    const bool is_reason = next != stories_.end() && next->kind == Kind::failed && next->at() == last->at();
    stories_.erase(is_reason ? next + 1 : next, stories_.end());
    if (state_tag_ != engine::kBackTag) return;
    Stories changes = read(question_.subject, kMostSearched, Kind::changed);
    const auto real = std::ranges::find_if_not(changes, is_absence);
    if (changes.size() > 1 && changes[1].tag == engine::kAwayTag) add(changes[1]);
    if (real == changes.end()) return;
    since_ = real->serial;
    state_tag_ = real->tag;
    add(std::move(*real));
  }

  /// The latest stop and start, if they came after the last change.
  void add_outage() {
    Stories latest = read(kStartSubject, 2);
    const auto is_stop = [](const Story& each) { return each.chain.front().text == kStopWords; };
    if (!latest.empty() && std::ranges::none_of(latest, is_stop))
      latest.front().chain.front().text += ", and a crash or power cut may have lost the five minutes before that";
    for (Story& each : latest) {
      if (each.serial > since_ && !stories_.empty()) add(std::move(each));
    }
  }

  /// Returns whether it is disabled.
  bool add_disabling(const Question::Writer& writer) {
    const Stories disablings = read(writer.rule, 1, Kind::blocked, engine::kDisabledKey);
    const Stories enablings = read(writer.rule, 1, Kind::changed);
    const bool was_disabled =
        !disablings.empty() && (enablings.empty() || enablings.front().serial < disablings.front().serial);
    // The state has a record only of a rule that differs from its file.
    const bool differs = rules_.contains("rule/" + writer.rule);
    if (question_.until != engine::kNever ? !was_disabled : differs == writer.is_disabled_in_file) return false;
    add(was_disabled ? disablings.front()
                     : remark(writer.rule, moment(),
                              writer.rule + (differs ? " is disabled; when that was done is not recorded"
                                                     : " is disabled: its file says `enabled: false`"),
                              writer.source));
    return true;
  }

  /// `misses` are newest first.
  void add_nearest(Stories misses) {
    std::ranges::stable_sort(misses, {}, [](const Story& each) { return each.tag.front(); });
    std::set<std::string> told;
    for (const Story& each : misses) {
      if (each.tag.front() == misses.front().tag.front() && told.size() < kMostMisses && told.insert(each.tag).second)
        add(each);
    }
  }

  /// Those of an entity's `keep`.
  void choose_among_own_misses() {
    if (std::ranges::count(question_.writers, question_.subject, &Question::Writer::rule) > 0) return;
    std::erase_if(stories_, is_miss);
    Stories misses = read(question_.subject, kMostSearched, Kind::blocked);
    std::erase_if(misses, [&](const Story& each) { return each.serial <= since_ || !is_miss(each); });
    add_nearest(std::move(misses));
  }

  /// Its nearest misses; or, if it has had none, the latest that it has done.
  void add_writer(const Question::Writer& writer) {
    const bool is_same_way = writer.state && state_tag_ == (*writer.state ? engine::kOnTag : engine::kOffTag);
    if (add_disabling(writer)) return;
    const auto recent = [&](std::optional<Kind> kind) {
      Stories found = read(writer.rule, kMostSearched, kind);
      std::erase_if(found, [&](const Story& each) {
        return each.serial <= since_ || each.key == engine::kDisabledKey ||
               (!writer.instance.empty() && !each.instance.empty() && each.instance != writer.instance);
      });
      return found;
    };
    Stories all = recent({});
    for (const Story& each : all) {
      if (each.at() >= question_.from && stories_.size() < kMostTold) add(each);
    }
    // Its own failure says more than that of the rule behind it.
    const bool has_failed = std::ranges::count(stories_, Kind::failed, &Story::kind) > 0;
    Stories misses = is_same_way ? Stories{} : recent(Kind::blocked);
    std::ranges::copy_if(all, std::back_inserter(misses),
                         [](const Story& each) { return each.kind == Kind::fired && is_miss(each); });
    std::erase_if(misses, [](const Story& each) { return !is_miss(each); });
    add_nearest(misses);
    // What else it sends is not about this.
    if (writer.rule != question_.subject)
      std::erase_if(all, [](const Story& each) { return each.kind == Kind::commanded; });
    if (all.empty() || (has_failed && all.front().kind == Kind::failed)) return;
    // The count of a `linger` that follows a miss leads to nothing.
    const bool is_idle = all.front().tag == engine::kLingerTag && !misses.empty();
    if (!is_miss(all.front()) && !is_idle) add(std::move(all.front()));
  }

  StoryReader& reader_;
  const RecordMap& rules_;
  const Question& question_;
  Stories stories_;
  /// Of the last change.
  std::int64_t since_ = 0;
  std::string state_tag_;
};

}  // namespace

std::vector<Story> explanation(StoryReader& reader, const RecordMap& rules, const Question& question) {
  return Explanation{reader, rules, question}.find();
}

}  // namespace lamplighter::store
