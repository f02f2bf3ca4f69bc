#include <date/tz.h>

// Version 3.0.1 of ptz.h uses this name unqualified, which C++20's own makes ambiguous.
namespace Posix {
using date::hh_mm_ss;
}
#include <date/ptz.h>

#include <cstdlib>

#include "config/yaml/files.hpp"

namespace lamplighter::config {
namespace {

using date::sys_seconds;

constexpr sys_seconds kFirst = date::sys_days{date::year{1800} / 1 / 1};
constexpr sys_seconds kLast = date::sys_days{date::year{2200} / 1 / 1};

void append(expr::Zone& zone, const date::sys_info& info) {
  zone.periods.push_back({.begins = zone.periods.empty() ? INT64_MIN : info.begin.time_since_epoch().count() * 1000,
                          .offset = info.offset.count() * 1000,
                          .summer = info.save.count() != 0,
                          .abbreviation = info.abbrev});
}

/// A zone file lists changes only so far, and ends with a POSIX rule for the years after. The
/// library does not apply that rule by itself.
void extend(expr::Zone& zone, sys_seconds from) {
  try {
    std::string bytes = Files{}.read("/usr/share/zoneinfo/" + zone.name);
    bytes.pop_back();
    const Posix::time_zone rule{bytes.substr(bytes.rfind('\n') + 1)};
    for (sys_seconds at = rule.get_info(from).end; at < kLast; at = rule.get_info(at).end)
      append(zone, rule.get_info(at));
  } catch (const std::runtime_error&) {
    return;  // With no rule that can be read, the last listed offset stands.
  }
}

}  // namespace

std::optional<expr::Zone> load_zone(const std::string& name) {
  if (name == "UTC") return expr::Zone{};
  try {
    const date::time_zone* found = date::locate_zone(name);
    expr::Zone zone{.name = name, .periods = {}};
    date::sys_info info = found->get_info(kFirst);
    for (append(zone, info); info.end < kLast; append(zone, info)) info = found->get_info(info.end);
    extend(zone, std::max(info.begin, kFirst));
    return zone;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

expr::Zone system_zone() {
  const char* variable = std::getenv("TZ");
  std::error_code ignored;
  std::string name = variable != nullptr ? variable : fs::read_symlink("/etc/localtime", ignored).string();
  if (name.empty() && variable == nullptr && Files{}.is_file("/etc/timezone")) name = Files{}.read("/etc/timezone");
  if (const std::size_t at = name.rfind("zoneinfo/"); at != std::string::npos) name.erase(0, at + 9);
  std::erase_if(name, [](char byte) { return byte == ':' || byte == '\n'; });
  if (name.empty() || name == "Etc/UTC") return {};
  return load_zone(name).value_or(expr::Zone{});
}

std::vector<std::string> zone_names() {
  std::vector<std::string> names;
  try {
    for (const date::time_zone& zone : date::get_tzdb().zones) names.push_back(zone.name());
  } catch (const std::runtime_error&) {
    return {};  // The system has no zone files.
  }
  return names;
}

}  // namespace lamplighter::config
