#pragma once

#include <span>
#include <string>

#include "model/plan/plan.h"

namespace joinscope {

// An indented tree, one operator a line, through stage reads and subqueries. It shows no ids.
std::string to_string(const Plan& plan);

// "a, b + 1".
std::string list_text(std::span<const ExprPtr> exprs);

// "orders JOIN city on city_id".
std::string join_label(const Plan& join);

}  // namespace joinscope
