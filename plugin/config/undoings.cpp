#include "config/undoings.hpp"

#include <set>

#include "config/footprint.hpp"

namespace lamplighter::config {
namespace {

class UndoingFinder {
 public:
  explicit UndoingFinder(const House& house) : house_{house} {}

  void walk(BlockId block) {
    if (block == kNone) return;
    for (const Action& each : house_.blocks[block].actions) {
      std::visit([this](const auto& what) { visit(what); }, each.what);
      if (each.is_checked()) ++waits;
      walk(each.otherwise);
    }
  }

  std::size_t waits = 0;
  std::map<EntityId, std::optional<bool>> undoings;

 private:
  void written(const Field& target, std::optional<bool> state) {
    std::vector<EntityId> entities = fixed_targets(house_, target);
    if (entities.empty()) entities.push_back(kNone);
    for (const EntityId entity : entities) {
      if (waits_before_.try_emplace(entity, waits).first->second < waits) undoings[entity] = state;
    }
  }

  void visit(const action::Write& write) {
    for (const auto& [target, given] : write.parts) {
      if (target.variable != kNone || target.rule_variable != kNone) continue;
      const bool is_plain = write.mode != action::Write::Mode::toggle && given.is_constant() && given.value.is_bool();
      written(target.entities, is_plain ? std::optional{given.value.as_bool()} : std::nullopt);
    }
  }
  void visit(const action::Fade& fade) {
    written(fade.course->entities, {});
    ++waits;
  }
  void visit(const action::Snapshot& snapshot) {
    if (snapshot.restores) written(snapshot.entities, {});
  }
  void visit(const action::Choose& choose) {
    for (const auto& [test, block] : choose.branches) walk(block);
    walk(choose.otherwise);
  }
  void visit(const action::Repeat& repeat) {
    walk(repeat.body);
    if (repeat.loop->every.is_given()) ++waits;
  }
  void visit(const action::Parallel& parallel) {
    for (const BlockId branch : parallel.branches) walk(branch);
  }
  void visit(const action::Delay& /*delay*/) { ++waits; }
  void visit(const action::Wait& wait) {
    ++waits;
    walk(wait.then);
    walk(wait.otherwise);
  }
  void visit(const action::Run& run) {
    // A run cannot be deeper in routines than this, and the walk uses the native stack.
    constexpr int kDeepest = 200;
    if (depth_ == kDeepest || !routines_.insert(run.routine).second) return;
    ++depth_;
    walk(house_.routines[run.routine].body);
    --depth_;
  }
  void visit(const action::Script& /*script*/) {}
  void visit(const action::Let& /*let*/) {}
  void visit(const action::Control& /*control*/) {}
  void visit(const action::Send& /*send*/) {}

  const House& house_;
  /// How many waits came before the first write to each entity.
  std::map<EntityId, std::size_t> waits_before_;
  std::set<RoutineId> routines_;
  int depth_ = 0;
};

}  // namespace

void find_undoings(const House& house, Rule& rule) {
  UndoingFinder finder{house};
  finder.walk(rule.then);
  if (rule.reset != kNone) ++finder.waits;
  finder.walk(rule.reset);
  finder.walk(rule.finally);
  rule.lasts = rule.persist && (finder.waits > 0 || rule.lines.size() > 1);
  for (const auto& [entity, state] : finder.undoings) rule.undoings.push_back({entity, state});
}

}  // namespace lamplighter::config
