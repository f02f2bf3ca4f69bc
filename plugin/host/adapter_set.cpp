#include "host/adapter_set.hpp"

#include <algorithm>

#include "expr/freeze.hpp"

namespace lamplighter::host {

void AdapterSet::connect(const config::House& house) {
  config::ByName<Connected> earlier = std::exchange(by_name_, {});
  by_id_.clear();
  by_path_.clear();
  unasked_.clear();
  for (const config::Adapter& settings : house.adapters) {
    Connected& connected = by_name_[settings.name] = {settings};
    if (const auto old = earlier.find(settings.name); old != earlier.end()) {
      if (old->second.settings.type == settings.type && same_data(old->second.settings.settings, settings.settings)) {
        connected.adapter = std::move(old->second.adapter);
      } else {
        earlier.erase(old);
        port_.submit(engine::input::Link{settings.name, false});
      }
    }
    const auto type = std::ranges::find(types_, settings.type, [](const auto& each) { return each.schema.type; });
    if (!connected.adapter) connected.adapter = type->create(settings, port_, loop_);
    by_id_.push_back(connected.adapter.get());
    if (!type->path.empty()) by_path_.emplace(type->path, by_id_.back());
  }
  earlier.clear();
  for (const adapters::AdapterType& type : types_) {
    if (type.path.empty() || by_path_.contains(type.path)) continue;
    by_path_.emplace(type.path, unasked_.emplace_back(type.create({}, port_, loop_)).get());
    unasked_.back()->attach();
  }
  for (adapters::Adapter* adapter : by_id_) adapter->attach();
}

adapters::Adapter* AdapterSet::named(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : found->second.adapter.get();
}

adapters::Adapter* AdapterSet::serving(std::string_view path) const {
  const auto found = by_path_.find(path);
  return found == by_path_.end() ? nullptr : found->second;
}

}  // namespace lamplighter::host
