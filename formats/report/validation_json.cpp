#include "formats/report/validation_json.h"

#include <nlohmann/json.hpp>

#include "formats/report/json.h"

namespace joinscope::formats {

std::string validation_json(const Validation& validation) {
  using Document = nlohmann::ordered_json;
  Document queries = Document::array();
  for (const QueryValidation& query : validation.queries) {
    Document checks = Document::array();
    for (const ValidationCheck& check : query.checks) {
      const bool in_words = check.unit == ValidationCheck::Unit::words;
      checks.push_back({{"figure", check.figure},
                        {"subject", check.subject},
                        {"predicted", in_words ? Document(check.predicted_words) : Document(check.predicted)},
                        {"actual", in_words ? Document(check.actual_words) : Document(check.actual)},
                        {"error", in_words || check.actual == 0 ? Document() : Document(check.error())},
                        {"passed", check.gates ? Document(check.passed) : Document()}});
    }
    queries.push_back({{"id", query.id}, {"checks", std::move(checks)}});
  }
  const Document root{{"version", report_format_version}, {"passed", validation.misses() == 0},
                      {"against", validation.against},    {"tolerance", validation.tolerance},
                      {"queries", std::move(queries)},    {"notes", validation.notes}};
  return root.dump(2, ' ', false, Document::error_handler_t::replace) + '\n';
}

}  // namespace joinscope::formats
