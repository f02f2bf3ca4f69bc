#pragma once

#include <vector>

#include "engine/runs.hpp"

namespace lamplighter::engine {

/// Something that a round's judging has found to do.
struct Job {
  enum class Kind : std::uint8_t { fire, reset, resume, keep, hang_up, drain, tidy };

  Kind kind = Kind::fire;
  InstanceId instance = kNone;
  /// For `keep`, the trigger is the setting to apply.
  Firing firing;
  /// The occurrence that fired it, and the write that this came from.
  Sequence order = 0;
  Sequence write = 0;
  /// A `when` rose, as opposed to an event or an order to run.
  bool sets = false;
  bool is_from_device = false;
  Resumption resumption;
  NoteId note = kNone;
};

/// Judges an instance against the state as it stands, which it does not change for anybody else.
void judge_instance(Core& core, InstanceId id, std::vector<Job>& jobs);
void do_job(Core& core, Job job);

}  // namespace lamplighter::engine
