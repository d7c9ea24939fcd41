#include "formats/report/ranking_json.h"

#include <nlohmann/json.hpp>

#include "formats/report/json.h"
#include "model/report/wording.h"

namespace joinscope::formats {

std::string ranking_json(const ApplicationRanking& ranking) {
  using Ordered = nlohmann::ordered_json;
  Ordered root = {{"version", report_format_version}, {"applications", Ordered::array()}, {"unread", Ordered::array()}};
  for (const ApplicationSummary& application : ranking.applications) {
    root["applications"].push_back({{"path", application.path},
                                    {"name", application.name},
                                    {"outcome", to_string(application.outcome)},
                                    {"seconds", application.seconds},
                                    {"core_hours", application.core_hours},
                                    {"queries", application.queries},
                                    {"cause", application.cause}});
  }
  for (const Diagnostic& fault : ranking.unread)
    root["unread"].push_back({{"path", fault.where.file}, {"error", fault.message}});
  return root.dump(2, ' ', false, Ordered::error_handler_t::replace) + "\n";
}

}  // namespace joinscope::formats
