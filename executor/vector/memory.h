#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

namespace joinscope::exec {

class Memory;

// Uninitialized bytes, aligned to a cache line, that count against the budget while they live.
class Buffer {
 public:
  Buffer() = default;
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    Buffer(std::move(other)).swap(*this);
    return *this;
  }
  ~Buffer();

  template <class T>
  T* as() const {
    return reinterpret_cast<T*>(data_);
  }
  std::size_t size() const { return size_; }

 private:
  friend class Memory;
  void swap(Buffer& other) noexcept {
    std::swap(owner_, other.owner_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
  }

  Memory* owner_ = nullptr;
  std::byte* data_ = nullptr;
  std::size_t size_ = 0;
};

// One query's memory and its budget. A first touch of fresh memory costs more than most kernels do, so buffers are
// cut from huge-page regions, best fit, and freed ones are used again.
class Memory {
 public:
  Memory(std::int64_t budget, int threads);
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory();

  // Raises when state that cannot spill has passed the budget.
  Buffer allocate(std::size_t bytes);

  // Whether finished rows may stay in memory. The rest of the budget is for running operators.
  bool can_keep() const { return used_ < budget_ / 5 * 2; }
  // Whether a sort or an aggregate that holds this much should spill it.
  bool should_spill(std::size_t held) const;
  // By how much to enlarge a buffer of this size: growing copies, so it is done rarely while memory is plentiful.
  std::size_t growth(std::size_t bytes) const { return bytes < budget_ / threads_ / 256 ? 4 : 2; }
  // How much a writer gathers before it decides where the rows go.
  std::size_t chunk_bytes() const;

 private:
  friend class Buffer;

  // Small buffers that a thread has freed. It takes them again with no contention, and finds them in its cache.
  struct alignas(64) Shelf {
    std::mutex mutex;
    std::vector<std::pair<std::size_t, std::byte*>> buffers;
    std::size_t bytes = 0;
  };
  Shelf& own_shelf();
  std::byte* take_shelved(std::size_t size);
  std::byte* take_free(std::size_t size);
  void release(std::byte* data, std::size_t size);
  void give_back(std::byte* data, std::size_t size);
  void map_region(std::size_t bytes);
  void add_free(std::byte* data, std::size_t size);
  void remove_free(std::byte* data, std::size_t size);

  std::size_t budget_;
  std::size_t threads_;
  std::atomic<std::size_t> used_ = 0;
  std::mutex mutex_;
  std::size_t mapped_ = 0;
  std::array<Shelf, 32> shelves_;
  std::map<std::byte*, std::size_t> free_by_address_;
  std::set<std::pair<std::size_t, std::byte*>> free_by_size_;
};

// A growing array of plain values. New elements are not initialized.
template <class T>
class Array {
 public:
  explicit Array(Memory& memory, std::size_t size = 0) : memory_(&memory) { extend(size); }

  T* data() const { return buffer_.as<T>(); }
  T& operator[](std::size_t at) const { return data()[at]; }
  std::size_t size() const { return size_; }
  std::size_t bytes() const { return buffer_.size(); }

  void reserve(std::size_t count) {
    if (count * sizeof(T) <= buffer_.size()) return;
    Buffer larger = memory_->allocate(std::max(count * sizeof(T), memory_->growth(buffer_.size()) * buffer_.size()));
    if (size_ > 0) std::memcpy(larger.as<void>(), data(), size_ * sizeof(T));
    buffer_ = std::move(larger);
  }
  void resize(std::size_t count) {
    reserve(count);
    size_ = count;
  }
  // Returns the first new element.
  T* extend(std::size_t count) {
    resize(size_ + count);
    return data() + (size_ - count);
  }
  void grow_to(std::size_t count, T fill) {
    if (count <= size_) return;
    const std::size_t added = count - size_;
    std::fill_n(extend(added), added, fill);
  }
  Buffer take() {
    size_ = 0;
    return std::move(buffer_);
  }

 private:
  Memory* memory_;
  Buffer buffer_;
  std::size_t size_ = 0;
};

// A thread's stack of short-lived arrays. Batches are pushed through nested calls, so each call frees its own with a
// Frame, and the same few cache-resident bytes serve every batch.
class Scratch {
 public:
  explicit Scratch(Memory& memory) : memory_(memory) {}

  template <class T>
  T* array(std::size_t count) {
    const std::size_t bytes = (count * sizeof(T) + 64) & ~std::size_t{63};
    if (used_ + bytes > capacity_) next_block(bytes);
    return reinterpret_cast<T*>(blocks_[open_ - 1].as<std::byte>() + std::exchange(used_, used_ + bytes));
  }
  template <class T>
  T* filled(std::size_t count, T value) {
    T* values = array<T>(count);
    std::fill_n(values, count, value);
    return values;
  }

  class Frame {
   public:
    explicit Frame(Scratch& scratch)
        : scratch_(scratch), open_(scratch.open_), used_(scratch.used_), capacity_(scratch.capacity_) {}
    Frame(const Frame&) = delete;
    Frame& operator=(const Frame&) = delete;
    ~Frame() {
      scratch_.open_ = open_;
      scratch_.used_ = used_;
      scratch_.capacity_ = capacity_;
    }

   private:
    Scratch& scratch_;
    std::size_t open_, used_, capacity_;
  };

 private:
  void next_block(std::size_t bytes);

  Memory& memory_;
  std::vector<Buffer> blocks_;
  std::size_t open_ = 0;  // blocks in use; the last of them is being filled
  std::size_t used_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace joinscope::exec
