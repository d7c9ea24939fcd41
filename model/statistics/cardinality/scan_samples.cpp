#include "model/statistics/cardinality/scan_samples.h"

#include "model/base/remembered.h"
#include "model/statistics/cardinality/synthetic_sample.h"

namespace joinscope {
namespace {

std::vector<Row> cut_to_fields(const std::vector<Row>& rows, const std::vector<std::size_t>& fields) {
  std::vector<Row> result(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    result[i].reserve(fields.size());
    for (const std::size_t field : fields) result[i].push_back(rows[i][field]);
  }
  return result;
}

}  // namespace

ScanSamples::Rows ScanSamples::of(const Table& table, const TableStatistics& statistics,
                                  const std::vector<std::size_t>& fields) {
  return remembered(made_, mutex_, std::pair(table.name, fields), [&] {
    const bool is_real = !statistics.sample.empty();
    const bool whole = is_real && static_cast<double>(statistics.sample.size()) >= statistics.rows;
    return Rows{
        .sample = std::make_shared<const Sample>(is_real ? cut_to_fields(statistics.sample, fields)
                                                         : cut_to_fields(synthetic_sample(table, statistics), fields)),
        .known = std::make_shared<const KnownRows>(
            KnownRows{.kept = cut_to_fields(whole ? statistics.sample : statistics.partners, fields), .whole = whole})};
  });
}

}  // namespace joinscope
