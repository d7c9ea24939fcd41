#pragma once

#include <map>
#include <mutex>
#include <utility>

namespace joinscope {

// The entry for a key, computed when it is first asked for. The lock is not held meanwhile, so `compute` may ask for
// other entries. If two threads compute the same one, the first result stays.
template <class Key, class Entry, class Compute>
const Entry& remembered(std::map<Key, Entry>& entries, std::mutex& mutex, Key key, Compute compute) {
  std::unique_lock lock(mutex);
  if (const auto found = entries.find(key); found != entries.end()) return found->second;
  lock.unlock();
  Entry entry = compute();
  lock.lock();
  return entries.try_emplace(std::move(key), std::move(entry)).first->second;
}

}  // namespace joinscope
