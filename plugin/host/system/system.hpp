#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/messages.hpp"
#include "net/loop.hpp"

/// What the host asks of Linux besides sockets. Nothing here polls.
namespace lamplighter::host {

/// Reads both clocks, and asks the kernel whether it keeps the wall clock in step.
engine::Now read_clocks();
std::string machine_name();
std::uint64_t fresh_seed();
/// Sets the allocator up for a program that runs for years on a small machine. Before any thread starts.
void keep_heap_small();
/// Hands the memory that has been freed back to the system. Loading takes several times what stays.
void release_free_memory();

/// Calls back whenever the wall clock is set.
class ClockWatch {
 public:
  ClockWatch(net::Loop& loop, std::function<void()> on_step);
  ClockWatch(const ClockWatch&) = delete;
  ClockWatch& operator=(const ClockWatch&) = delete;
  ~ClockWatch();

 private:
  void arm();

  int descriptor_;
  std::optional<net::Watch> watch_;
  std::function<void()> on_step_;
};

/// Tells what happens in folders.
class Inotify {
 public:
  /// It gets the number of the watch, inotify's bits for the events, and the name of the file.
  using OnEvent = std::function<void(int watch, std::uint32_t events, const std::filesystem::path& name)>;

  Inotify(net::Loop& loop, OnEvent on_event);
  Inotify(const Inotify&) = delete;
  Inotify& operator=(const Inotify&) = delete;
  ~Inotify();

  /// Returns the number of the watch, or -1 with `errno` set.
  [[nodiscard]] int add(const std::filesystem::path& folder, std::uint32_t events) const;

 private:
  void read_events();

  int descriptor_;
  std::optional<net::Watch> watch_;
  OnEvent on_event_;
};

/// Calls back when YAML files or folders have changed and then been left alone for a moment, since
/// an editor saves in several steps.
class FolderWatch {
 public:
  FolderWatch(net::Loop& loop, std::function<void()> on_change);

  /// Adds to those watched. For one that is missing, it waits. Returns why one cannot be watched, or "".
  std::string watch(const std::vector<std::filesystem::path>& folders);

 private:
  void hear(int watch, std::uint32_t events, const std::filesystem::path& name);

  Inotify inotify_;
  net::Timer quiet_;
  std::function<void()> on_change_;
  /// Watches, by inotify's numbers: those of the folders themselves,
  std::set<int> whole_;
  /// and those of the nearest folders above the missing ones, each with the name that would lead on.
  std::set<std::pair<int, std::string>> awaited_;
};

}  // namespace lamplighter::host
