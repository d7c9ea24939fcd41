#pragma once

#include <span>
#include <vector>

#include "executor/vector/vector.h"

namespace joinscope::exec {

// Owns the bytes of long strings, which never move.
class TextHeap {
 public:
  explicit TextHeap(Memory& memory) : memory_(&memory) {}

  // Copies each long string here, and points its Text at the copy.
  void adopt(Text* texts, std::size_t count);
  std::size_t bytes() const { return bytes_; }
  std::vector<Buffer> take();

 private:
  Memory* memory_;
  std::vector<Buffer> blocks_;
  char* next_ = nullptr;
  std::size_t left_ = 0;
  std::size_t bytes_ = 0;
};

// Rows copied out of passing batches into flat columns.
class RowStore {
 public:
  RowStore(std::span<const Storage> layout, Memory& memory);

  void reserve(std::size_t rows);
  void append(const Batch& batch);
  std::size_t rows() const { return rows_; }
  std::size_t bytes() const;

  // Valid until the next change.
  Batch view() const;
  // Hands over the bytes of the long strings, to be kept until the query ends: the columns become `lasting`.
  std::vector<Buffer> release_strings();
  // Keeps the columns' capacity.
  void clear();
  // Empties the store, and hands over everything.
  Chunk take();

 private:
  struct StoredColumn {
    Storage storage;
    Array<std::byte> values;
    Array<std::uint8_t> nulls;  // empty until the first null
    bool lasting = true;
  };
  void append_nulls(StoredColumn& column, const Vector& vector, std::size_t rows) const;

  std::vector<StoredColumn> columns_;
  TextHeap heap_;
  std::size_t rows_ = 0;
  std::size_t row_bytes_ = 0;
};

// Flat copies of a batch's columns. Long strings stay where they are.
Chunk flat_chunk(const Batch& batch, Memory& memory);

}  // namespace joinscope::exec
