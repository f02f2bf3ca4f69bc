#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>

#include "adapters/kit/reporter.hpp"
#include "adapters/vera/hub.hpp"

namespace lamplighter::adapters::vera {

/// The Luup HTTP protocol. It has no socket and no clock; its times are those of the steady one.
///
/// It reads `user_data`, then all of `status`, and then keeps one long poll open. Beside that, one
/// action at a time is under way, with a pause after each: a hub is slow.
class Session {
 public:
  /// Each has at most one request under way.
  enum class Lane : std::uint8_t { poll, action };
  /// `query` follows `data_request?`.
  using Get = std::function<void(Lane lane, const std::string& query, Millis timeout)>;

  Session(Millis pace, Reporter& reporter, Get get);

  void on_connecting(Millis now);
  /// `error` is set if there was no response.
  void on_reply(Lane lane, const net::HttpResponse& response, const std::string& error, Millis now);
  void on_disconnected();
  /// Does what is due, and returns when to call again.
  Millis on_time(Millis now);

  void command(const std::string& id, const Value& setting);
  void call(const Value& fields, Adapter::OnSent done);

 private:
  enum class Phase : std::uint8_t { down, directory, status, polling, new_directory };
  /// A command, or a `call`.
  struct Job {
    std::string id;
    Value setting;
    Adapter::OnSent done;
    std::deque<Action> actions;
    bool has_begun = false;
    /// It asks for a state, so it does no harm twice.
    int tries_left = 1;
  };

  void ask_next();
  void take_poll(const net::HttpResponse& response, const std::string& error);
  void take_status(const Value& reply);
  void settle_commands(const Value& reply);
  void notice_failed_jobs(const Value& reply);
  /// Reads everything again, as after a Luup reload. Only if that fails too is the hub lost.
  void begin_again(const std::string& problem, Cure cure = Cure::time);
  void enqueue(Job job);
  void take_action(const net::HttpResponse& response, const std::string& error);
  void finish(const Job& job, const Value& value, const std::string& error);

  Millis pace_;
  Reporter& reporter_;
  Get get_;
  Hub hub_;
  Millis now_ = 0;

  Phase phase_ = Phase::down;
  bool is_up_ = false;
  /// No long poll has been answered since everything was last read.
  bool is_shaky_ = false;
  Millis poll_at_ = engine::kNever;
  std::string data_version_;
  std::string load_time_;
  std::string directory_version_;

  std::deque<Job> jobs_;
  /// For each device, its latest command that the hub has queued, and the numbers of the hub's jobs for it.
  std::map<std::string, std::pair<Value, std::set<std::string>>> queued_;
  /// Why jobs have failed while an action was on its way, whose answer may yet name one of them.
  std::map<std::string, std::string> failed_meanwhile_;
  /// For each device that a `call` has named, until when its next change is that call's doing.
  std::map<std::string, Millis> called_until_;
  bool is_acting_ = false;
  Millis act_at_ = 0;
};

}  // namespace lamplighter::adapters::vera
