#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "executor/tables/batch_reader.h"
#include "model/core/job.h"

// Types and values of text, as Spark's readers find them.
namespace joinscope::exec {

class TextValues {
 public:
  TextValues() = default;
  explicit TextValues(const Table& table);

  // Stricter than a cast: no blanks round an integer, and only "true" and "false" for a boolean.
  std::optional<Value> parse(std::string_view text, const DataType& type) const;

  // Spark: CSVInferSchema.inferField. The narrowest type that holds the text, and all that `so_far` holds.
  DataType infer(std::string_view text, const DataType& so_far) const;

 private:
  std::string date_format_;
  std::string timestamp_format_;
  bool prefers_date_ = true;
};

// Spark: JsonInferSchema.compatibleType. Struct fields come out sorted by name, and a clash gives string.
DataType type_holding_both(const DataType& a, const DataType& b);

// Infers a type from each piece of the table, on all cores, and gives them in file order.
std::vector<DataType> infer_by_piece(const Table& table, const Job& job,
                                     const std::function<DataType(const DataFile&, ByteRange)>& infer);

}  // namespace joinscope::exec
