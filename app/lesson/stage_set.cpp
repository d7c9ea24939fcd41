#include "app/lesson/stage_set.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "model/base/mapped.h"
#include "model/plan/expr/evaluate.h"

namespace joinscope::app {
namespace {

bool agrees(const Flow& from, const Token& origin, const Flow& flow, const Token& token) {
  for (std::size_t at = 0; at < flow.columns.size(); ++at) {
    const auto same = std::ranges::find(from.columns, flow.columns[at].id, &Column::id);
    if (same != from.columns.end() && origin.values[same - from.columns.begin()] != token.values[at]) return false;
  }
  return true;
}

}  // namespace

std::size_t Flow::count() const {
  std::size_t rows = 0;
  for (const Share& share : shares) rows += share.count;
  return rows;
}

bool Flow::is_whole() const {
  return std::ranges::all_of(shares, [](const Share& share) { return share.tokens.size() == share.count; });
}

Row Flow::key_of(const Token& token, std::span<const ExprPtr> keys) const {
  return mapped(keys, [&](const ExprPtr& key) {
    return can_evaluate(*key) ? evaluate(*key, {.columns = columns, .values = token.values}) : Value{};
  });
}

Flow StageSet::flow_of(Message label, const std::vector<Column>& columns, const exec::TracedRows& rows) {
  Flow flow{std::move(label), columns};
  for (const exec::TracedTask& task : rows) {
    flow.shares.push_back({new_id(), message("Task {}", flow.shares.size() + 1),
                           mapped(task.rows, [&](const Row& row) { return Token{new_id(), row}; }), task.count});
  }
  return flow;
}

Flow StageSet::descendant(const Flow& from, const std::vector<Column>& columns, const exec::TracedRows& rows,
                          Passage passage) {
  const bool in_place = passage == Passage::in_place && rows.size() == from.shares.size();
  Flow flow = flow_of(from.label, columns, rows);
  flow.shuffled_by = from.shuffled_by;
  if (in_place) share_boxes(flow, from);
  std::set<int> taken;
  for (std::size_t task = 0; task < flow.shares.size(); ++task) {
    for (Token& token : flow.shares[task].tokens) {
      // Of equal rows, one that has no descendant yet comes first.
      const Token* origin = nullptr;
      for (const Share& share : in_place ? std::span(from.shares).subspan(task, 1) : std::span(from.shares)) {
        for (const Token& one : share.tokens) {
          if (origin != nullptr && (!taken.contains(origin->id) || taken.contains(one.id))) continue;
          if (passage == Passage::moved ? one.values == token.values : agrees(from, one, flow, token)) origin = &one;
        }
      }
      if (origin == nullptr) continue;
      token.gathered = origin->gathered;
      if (taken.insert(origin->id).second && passage == Passage::in_place)
        token.id = origin->id;
      else
        token.sources = {origin->id};
    }
  }
  return flow;
}

Share StageSet::copy_of(const Share& share) {
  Share copy = share;
  for (Token& token : copy.tokens) token.sources = {std::exchange(token.id, new_id())};
  return copy;
}

// Spark's own helper columns begin with an underscore.
bool StageSet::shows(const Column& column) const {
  return !face_.hidden.contains(column.name) && !column.name.starts_with('_');
}

ShownColumns StageSet::shown_columns(const Flow& flow) const {
  ShownColumns shown;
  std::set<std::string> named;
  std::vector<std::string> keys{flow.shuffled_by};
  keys.append_range(face_.key);
  for (const std::string& entry : keys) {
    const bool is_further_part = entry.starts_with('+');
    const auto column = std::ranges::find(flow.columns, entry.substr(is_further_part ? 1 : 0), &Column::name);
    if (is_further_part != named.empty() && column != flow.columns.end() && named.insert(column->name).second)
      shown.key.push_back(column - flow.columns.begin());
  }
  for (std::size_t at = 0; at < flow.columns.size(); ++at) {
    if (shows(flow.columns[at]) && named.insert(flow.columns[at].name).second) shown.rest.push_back(at);
  }
  return shown;
}

Chip StageSet::chip_of(const Flow& flow, const Token& token) {
  const auto label = [&](std::size_t at) {
    const DataType& type = flow.columns[at].type;
    return type.kind == TypeKind::binary ? token.gathered : value_label(token.values[at], type);
  };
  const auto [key, rest] = shown_columns(flow);
  Chip chip{.id = token.id,
            .key = fmt::to_string(fmt::join(mapped(key, label), "·")),
            .cells = mapped(rest, label),
            .colour = Chip::null_colour,
            .sources = token.sources};
  if (!key.empty() && !token.values[key.front()].is_null())
    chip.colour = face_.colours.emplace(label(key.front()), face_.colours.size()).first->second;
  return chip;
}

Band StageSet::band_of(const std::vector<const Flow*>& flows, const Emphasis& emphasis) {
  constexpr std::size_t most_shares = 8;
  Band band;
  std::map<int, std::size_t> loads;
  for (const Flow* flow : flows) {
    for (const Share& share : flow->shares | std::views::take(most_shares)) {
      auto box = std::ranges::find(band, share.box, &TaskBox::id);
      if (box == band.end()) box = band.insert(box, {share.box, share.title});
      if (emphasis.tones.contains(share.box)) box->tone = emphasis.tones.at(share.box);
      if (emphasis.shows_load) box->load = rows_phrase(loads[share.box] += share.count);
      Pile pile{flow->label, {}, share.count - share.tokens.size(), flow->is_hash_table};
      for (const Token& token : share.tokens) {
        Chip chip = chip_of(*flow, token);
        chip.marked = emphasis.marked.contains(token.id);
        chip.faded = emphasis.faded.contains(token.id);
        if (emphasis.tags.contains(token.id)) chip.tag = emphasis.tags.at(token.id);
        chip.hidden = emphasis.hidden.contains(token.id);
        pile.chips.push_back(std::move(chip));
      }
      box->piles.push_back(std::move(pile));
    }
  }
  return band;
}

void share_boxes(Flow& flow, const Flow& host) {
  for (std::size_t task = 0; task < std::min(flow.shares.size(), host.shares.size()); ++task) {
    flow.shares[task].box = host.shares[task].box;
    flow.shares[task].title = host.shares[task].title;
  }
}

void keep_order(Flow& flow, const Flow& input) {
  for (const auto& [share, before] : std::views::zip(flow.shares, input.shares)) {
    std::ranges::stable_sort(share.tokens, {}, [&](const Token& token) {
      return std::ranges::find_if(before.tokens, [&](const Token& origin) {
        return origin.id == token.id || std::ranges::contains(token.sources, origin.id);
      });
    });
  }
}

const Token* find_origin(const Flow& from, const Share& share, const Flow& flow, const Token& token) {
  const auto found =
      std::ranges::find_if(share.tokens, [&](const Token& origin) { return agrees(from, origin, flow, token); });
  return found == share.tokens.end() ? nullptr : &*found;
}

std::string value_label(const Value& value, const DataType& type) {
  if (value.is_null()) return "null";
  if (const auto* items = std::get_if<Row>(&value.held); items != nullptr && type.kind == TypeKind::array)
    return fmt::format(
        "[{}]",
        fmt::join(mapped(*items, [&](const Value& item) { return value_label(item, type.children[0].type); }), ","));
  std::string text = to_string(value, type);
  if (std::holds_alternative<double>(value.held) && text.ends_with(".0")) text.resize(text.size() - 2);
  return text;
}

Message rows_phrase(std::size_t rows) { return rows == 1 ? Message("1 row") : message("{} rows", rows); }

}  // namespace joinscope::app
