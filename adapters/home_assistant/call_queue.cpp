#include "adapters/home_assistant/call_queue.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace lamplighter::adapters::hass {

using engine::Millis;

void CallQueue::end(std::uint64_t turn) {
  const auto ended = under_way_.extract(turn);
  if (!ended) return;
  const auto latest = latest_.find(ended.mapped().entity);
  if (latest != latest_.end() && latest->second == turn) latest_.erase(latest);
}

void CallQueue::drop_waiting(const std::string& entity) {
  for (Job& job : waiting_) job.is_dropped |= job.entity == entity;
}

Millis CallQueue::free_at(const Job& job) const {
  if (job.entity.empty()) return under_way_.empty() ? 0 : under_way_.rbegin()->second.at + job.patience;
  const auto latest = latest_.find(job.entity);
  return latest == latest_.end() ? 0 : under_way_.at(latest->second).at + job.patience;
}

Millis CallQueue::start_due(Millis now) {
  // A job that fails at once may play a step, whose commands come back here.
  if (std::exchange(is_starting_, true)) return engine::kNever;
  Millis next = engine::kNever;
  std::set<std::string> held;
  for (auto job = waiting_.begin(); job != waiting_.end();) {
    if (job->is_dropped) {
      job = waiting_.erase(job);
      continue;
    }
    const bool is_behind = job->entity.empty() ? !held.empty() : held.contains(job->entity);
    if (const Millis free = free_at(*job); is_behind || free > now) {
      if (!is_behind) next = std::min(next, free);
      if (job->entity.empty()) break;
      held.insert((job++)->entity);
      continue;
    }
    const std::uint64_t turn = ++turns_;
    if (!job->entity.empty()) under_way_[latest_[job->entity] = turn] = {job->entity, now};
    job->start(turn);
    job = waiting_.erase(job);
  }
  is_starting_ = false;
  return next;
}

void CallQueue::flush() {
  under_way_.clear();
  latest_.clear();
  for (const Job& job : std::exchange(waiting_, {})) job.start(0);
}

}  // namespace lamplighter::adapters::hass
