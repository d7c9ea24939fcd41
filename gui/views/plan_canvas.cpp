#include "gui/views/plan_canvas.h"

#include <algorithm>
#include <cmath>

#include "model/base/bytes.h"
#include "model/report/answer_tables.h"
#include "model/report/culprit.h"
#include "model/report/wording.h"

namespace joinscope::gui {
namespace {

constexpr double plan_margin = 16;
constexpr double least_detailed_scale = 0.62;
constexpr double least_whole_scale = 0.7;
constexpr double least_opening_scale = 0.8;

QPainterPath edge_between(const QRectF& input, const QRectF& parent, bool on_ladder) {
  if (on_ladder && input.left() > parent.right()) {
    const double middle = (parent.right() + input.left()) / 2;
    QPainterPath path({input.left(), input.center().y()});
    path.lineTo(middle, input.center().y());
    path.lineTo(middle, parent.center().y());
    path.lineTo(parent.right(), parent.center().y());
    return path;
  }
  // Straight up where the two overlap, and else with a step.
  const double left = std::max(input.left(), parent.left());
  const double right = std::min(input.right(), parent.right());
  const bool overlap = right - left > 24;
  const double start = overlap ? (left + right) / 2 : input.center().x();
  const double end = overlap ? start : std::clamp(start, parent.left() + 24, parent.right() - 24);
  const double middle = (input.top() + parent.bottom()) / 2;
  QPainterPath path({start, input.top()});
  path.lineTo(start, middle);
  path.lineTo(end, middle);
  path.lineTo(end, parent.bottom());
  return path;
}

bool is_unbounded(const PlanView& node) {
  return node.estimated_bytes >= 0.99 * EstimatedBytes{EstimatedBytes::most}.real();
}

}  // namespace

PlanCanvas::PlanCanvas(Session& session) : session_(session) { setAccessibleName(Tr::tr("Plan graph")); }

void PlanCanvas::lay_out(Folding folding, bool with_initial) {
  plans_.clear();
  rows_ = 0;
  report_ = session_.report();
  const QueryReport* query = session_.query();
  if (query != nullptr && query->initial_plan && (with_initial || !query->final_plan))
    add(Tr::tr("Initial plan"), outline(*query->initial_plan, folding));
  if (query != nullptr && query->final_plan)
    add(plans_.empty() ? "" : Tr::tr("Final plan, after AQE"), outline(*query->final_plan, folding));
  find_matches();
  update();
  if (plans_.empty()) return chosen_.reset();
  const auto subject = std::tuple(session_.opened(), query->id, folding, with_initial);
  if (std::exchange(subject_, subject) != subject) {
    placed_.reset();
    chosen_.reset();
  }
  mark(*query);
  size_nodes();
  follow_selection(*query);
}

void PlanCanvas::add(QString title, std::vector<OutlineNode> nodes) {
  DrawnPlan plan{std::move(title), std::move(nodes),
                 plans_.empty() ? 0 : plans_.back().left + plans_.back().columns + 0.15};
  plan.grid = plan_grid(plan.nodes);
  for (const auto [column, row] : plan.grid.places) {
    plan.columns = std::max(plan.columns, column + 1);
    rows_ = std::max(rows_, row + 1);
  }
  plans_.push_back(std::move(plan));
}

void PlanCanvas::mark(const QueryReport& query) {
  const std::vector<OutlineNode>& nodes = plans_.back().nodes;
  shares_.clear();
  for (const StageReport& stage : query.stages) {
    if (const Figure share = time_share(stage, query)) shares_[stage.id] = *share;
  }
  findings_.clear();
  // The cause may be one of the application's, whose stage is in this query.
  const Finding* lead = leading_finding(*report_, &query);
  culprit_ = lead != nullptr && lead->severity != Severity::note ? operator_of(nodes, *lead, query) : std::nullopt;
  if (culprit_) findings_.emplace(*culprit_, lead);
  for (const Finding& finding : query.findings) {
    if (finding.kind == "longest_stage" || (culprit_ && &finding == lead)) continue;
    if (const auto node = operator_of(nodes, finding, query)) findings_.emplace(*node, &finding);
  }
  if (!culprit_) culprit_ = culprit_operator(nodes, query);
  focus_ = culprit_;
  const auto longest = std::ranges::max_element(query.stages, {}, stage_length);
  if (!focus_ && longest != query.stages.end()) focus_ = operator_of_stage(nodes, longest->id);
}

// A stage that was chosen in another view stands for the operator of its finding, or for its main one.
void PlanCanvas::follow_selection(const QueryReport& query) {
  const Selection& selection = session_.selection();
  if (chosen_ && (chosen_->first >= plans_.size() || chosen_->second >= plans_[chosen_->first].nodes.size() ||
                  node_at(*chosen_).view.stage != selection.stage || (!selection.stage && !selection.node)))
    chosen_.reset();
  if (chosen_ || !selection.stage) return;
  const std::vector<OutlineNode>& nodes = plans_.back().nodes;
  const auto finding = std::ranges::find(query.findings, selection.stage, &Finding::stage);
  const auto node = finding == query.findings.end() ? operator_of_stage(nodes, *selection.stage)
                                                    : operator_of(nodes, *finding, query);
  if (!node) return;
  chosen_ = {plans_.size() - 1, *node};
  focus_ = node;
  placed_.reset();
}

const PlanView* PlanCanvas::selected() const { return chosen_ ? &node_at(*chosen_).view : nullptr; }

std::vector<const Finding*> PlanCanvas::selected_findings() const {
  if (!chosen_ || !is_final(*chosen_)) return {};
  const auto [first, end] = findings_.equal_range(chosen_->second);
  return std::ranges::subrange(first, end) | std::views::values | std::ranges::to<std::vector>();
}

void PlanCanvas::find_matches() {
  matches_.clear();
  for (std::size_t plan = plans_.size(); plan-- > 0 && !wanted_.isEmpty();) {
    for (std::size_t node = 0; node < plans_[plan].nodes.size(); ++node) {
      const PlanView& view = plans_[plan].nodes[node].view;
      if (qt(view.name + " " + view.detail).contains(wanted_, Qt::CaseInsensitive)) matches_.emplace_back(plan, node);
    }
  }
  if (match_ >= matches_.size()) match_ = 0;
}

void PlanCanvas::search(const QString& text) {
  wanted_ = text.trimmed();
  match_ = 0;
  find_matches();
  matches_.empty() ? update() : go_to(matches_.front());
}

void PlanCanvas::next_match() {
  if (!matches_.empty()) go_to(matches_[match_ = (match_ + 1) % matches_.size()]);
}

bool PlanCanvas::is_match(NodeAt at) const { return std::ranges::contains(matches_, at); }

void PlanCanvas::go_to(NodeAt at) {
  placed_ = centred_on(area_of(at).center(), std::max(view().m11(), least_opening_scale));
  update();
}

// Nodes widen to use the canvas, and their text takes more lines where that is not enough.
void PlanCanvas::size_nodes() {
  if (plans_.empty()) return;
  const double line = line_height();
  QString longest;
  for (std::size_t plan = 0; plan < plans_.size(); ++plan) {
    for (std::size_t node = 0; node < plans_[plan].nodes.size(); ++node)
      longest = std::max(longest, detail_of({plan, node}),
                         [](const QString& a, const QString& b) { return a.size() < b.size(); });
  }
  const double needed = 1.08 * fontMetrics().horizontalAdvance(longest);
  const double beside = rows_ > 6 ? overview_width() + plan_margin : 0;
  const double room = (width() - 2 * plan_margin - beside + 1.4 * line) / (plans_.back().left + plans_.back().columns);
  const double wide = std::max(17 * line, std::min({room - 1.4 * line, std::max(needed + 24, 21 * line), 50 * line}));
  detail_lines_ = std::clamp(static_cast<int>(std::ceil(needed / (wide - 24))), 1, rows_ > 4 ? 2 : 4);
  node_size_ = {wide, (3.55 + detail_lines_) * line};
}

QSizeF PlanCanvas::pitch() const { return node_size_ + QSizeF(1.4, 1.5) * line_height(); }
double PlanCanvas::title_height() const { return (plans_.front().title.isEmpty() ? 0.6 : 2.2) * line_height(); }
double PlanCanvas::overview_width() const { return 4.5 * line_height(); }

QRectF PlanCanvas::area_of(NodeAt at) const {
  const DrawnPlan& plan = plans_[at.first];
  const auto [column, row] = plan.grid.places[at.second];
  return {QPointF((plan.left + column) * pitch().width(), title_height() + row * pitch().height()), node_size_};
}

QRectF PlanCanvas::extent() const {
  const QSizeF gap = pitch() - node_size_;
  return {0, 0, (plans_.back().left + plans_.back().columns) * pitch().width() - gap.width(),
          title_height() + rows_ * pitch().height() - gap.height()};
}

double PlanCanvas::fitting_scale() const {
  return std::clamp(
      std::min((width() - 2 * plan_margin) / extent().width(), (height() - 2 * plan_margin) / extent().height()), 0.03,
      1.3);
}

// As near to that as leaves no empty band at an edge, and clear of the overview.
QTransform PlanCanvas::centred_on(QPointF point, double scale) const {
  const auto shift = [scale](double at, double drawn, double room) {
    const double spare = room - drawn * scale;
    return spare >= 2 * plan_margin - 1 ? spare / 2
                                        : std::clamp(room / 2 - at * scale, spare - plan_margin, plan_margin);
  };
  const double beside = scale > fitting_scale() + 1e-6 ? overview_width() + plan_margin : 0;
  return {scale,
          0,
          0,
          scale,
          shift(point.x(), extent().width(), width() - beside),
          shift(point.y(), extent().height(), height())};
}

// Until the user moves it, the whole plan is in view. One too large to read that way opens on its culprit.
QTransform PlanCanvas::view() const {
  if (placed_ || plans_.empty()) return placed_.value_or(QTransform());
  // A lesson is about the shape of the plan.
  if (fitting_scale() >= least_whole_scale || !session_.has_workbench())
    return centred_on(extent().center(), fitting_scale());
  const double room = width() - 3 * plan_margin - overview_width();
  const double scale = std::clamp(room / extent().width(), least_opening_scale, 1.0);
  return centred_on(area_of(chosen_.value_or(NodeAt{plans_.size() - 1, focus_.value_or(0)})).center(), scale);
}

void PlanCanvas::fit() {
  if (plans_.empty()) return;
  placed_ = centred_on(extent().center(), fitting_scale());
  update();
}

void PlanCanvas::zoom(double factor, QPointF about) {
  const QTransform now = view();
  factor = std::clamp(now.m11() * factor, 0.03, 4.0) / now.m11();
  placed_ = now * QTransform::fromTranslate(-about.x(), -about.y()) * QTransform::fromScale(factor, factor) *
            QTransform::fromTranslate(about.x(), about.y());
  update();
}

Figure PlanCanvas::share_of(NodeAt at) const {
  const auto share = shares_.find(node_at(at).view.stage.value_or(-1));
  return is_final(at) && share != shares_.end() ? Figure(share->second) : std::nullopt;
}

QString PlanCanvas::detail_of(NodeAt at) const {
  // Spark lists columns with no blanks, so a line needs other places to break.
  return qt(std::string_view(node_at(at).view.detail).substr(0, 600)).simplified().replace(",", ",\u200B");
}

QString PlanCanvas::tip_of(NodeAt at) const {
  const PlanView& node = node_at(at).view;
  QStringList lines{qt(node.name + " " + node.detail).left(900)};
  if (is_culprit(at)) lines << Tr::tr("Cause: %1").arg(translated(findings_.lower_bound(at.second)->second->text));
  if (const Figure share = share_of(at))
    lines << Tr::tr("%1 runs for %2 of the query's time. Stages can overlap.")
                 .arg(stage_number(*node.stage), share_label(share));
  if (is_unbounded(node))
    lines << Tr::tr(
        "Spark assumes 8 EiB or more, the largest size that it can hold. It does so for a table of unknown size, and "
        "for a large join, whose estimate is the product of its inputs.");
  return lines.join('\n');
}

void PlanCanvas::paint(QPainter& painter) {
  if (plans_.empty() || report_ != session_.report())
    return paint_notice(painter, Tr::tr("This input has no SQL plan. The timeline shows its stages."));
  painter.save();
  painter.setTransform(view(), true);
  const QRectF seen = view().inverted().mapRect(QRectF(rect()));
  for (std::size_t p = 0; p < plans_.size(); ++p) {
    const DrawnPlan& plan = plans_[p];
    draw_text(painter, {plan.left * pitch().width(), 0, plan.columns * pitch().width() - line_height(), line_height()},
              plan.title, theme().faint, Qt::AlignHCenter, true);
    paint_edges(painter, p);
    for (NodeAt at{p, 0}; at.second < plan.nodes.size(); ++at.second) {
      if (!area_of(at).intersects(seen)) continue;
      paint_node(painter, at);
      const PlanView& node = node_at(at).view;
      add_spot(painter, area_of(at), tip_of(at), [this, at, choice = Selection{node.stage, node.node}] {
        const bool again = chosen_ == at;
        chosen_ = at;
        session_.select(again ? Selection{} : choice);
      });
    }
  }
  painter.restore();
  if (!seen.contains(extent())) paint_overview(painter, seen);
}

void PlanCanvas::paint_edges(QPainter& painter, std::size_t plan) const {
  const std::vector<OutlineNode>& nodes = plans_[plan].nodes;
  // A log has bytes only for an Exchange, so rows stand in for them elsewhere.
  double most_bytes = 1;
  double most_rows = 1;
  for (const OutlineNode& node : nodes) {
    most_bytes = std::max(most_bytes, node.view.bytes.value_or(0));
    most_rows = std::max(most_rows, node.view.rows.value_or(0));
  }
  for (std::size_t n = 0; n < nodes.size(); ++n) {
    const PlanView& input = nodes[n].view;
    if (!nodes[n].parent) continue;
    const double flow = input.bytes ? *input.bytes / most_bytes : input.rows.value_or(0) / most_rows;
    const QPen pen(blend(theme().page, theme().faint, 0.5), 1.5 + 11 * std::sqrt(flow), Qt::SolidLine, Qt::FlatCap,
                   Qt::RoundJoin);
    painter.strokePath(edge_between(area_of({plan, n}), area_of({plan, *nodes[n].parent}), plans_[plan].grid.is_ladder),
                       pen);
  }
}

void PlanCanvas::paint_node(QPainter& painter, NodeAt at) const {
  const PlanView& node = node_at(at).view;
  const QRectF area = area_of(at);
  const bool is_current_match = !matches_.empty() && matches_[match_] == at;
  if (at == chosen_ || is_current_match)
    draw_box(painter, area.adjusted(-4, -4, 4, 4), theme().page, QPen(theme().accent, 2.5), 9);
  const QPen edge = is_culprit(at)  ? QPen(theme().bad, 2.5)
                    : is_match(at)  ? QPen(theme().accent, 1.8)
                    : is_join(node) ? QPen(theme().faint, 1.2)
                                    : QPen(theme().line, 1);
  painter.setOpacity(wanted_.isEmpty() || is_match(at) ? 1 : 0.35);
  draw_box(painter, area, is_culprit(at) ? blend(theme().page, theme().bad, 0.11) : theme().panel, edge);
  if (const Figure share = share_of(at))
    draw_meter(painter, {area.left() + 10, area.bottom() - 10, area.width() - 20, 4}, *share,
               stage_colour(*node.stage));
  view().m11() < least_detailed_scale ? paint_from_afar(painter, area, node) : paint_text(painter, area, at);
  if (is_final(at)) paint_badges(painter, at);
  painter.setOpacity(1);
}

void PlanCanvas::paint_text(QPainter& painter, const QRectF& area, NodeAt at) const {
  const PlanView& node = node_at(at).view;
  const double line = line_height();
  const auto two_ends = [&](QRectF row, const QString& left, const QColor& left_colour, bool bold, const QString& right,
                            const QColor& right_colour) {
    draw_text(painter, row, left, left_colour, Qt::AlignLeft, bold);
    row.setLeft(row.left() + QFontMetricsF(styled(font(), 1, bold)).horizontalAdvance(left) + 6);
    if (fontMetrics().horizontalAdvance(right) > row.width() - 1) return false;
    draw_text(painter, row, right, right_colour, Qt::AlignRight);
    return true;
  };
  QRectF row(area.left() + 10, area.top() + 0.55 * line, area.width() - 20, line);
  const Figure share = share_of(at);
  const QString stage = !node.stage ? "" : stage_number(*node.stage) + (share ? " · " + share_label(share) : "");
  const QColor stage_ink = share > 0.3 ? theme().ink : theme().faint;
  if (!two_ends(row, qt(node.name), theme().ink, true, stage, stage_ink) &&
      QFontMetricsF(styled(font(), 1, true)).horizontalAdvance(qt(node.name)) < row.width() - 2.5 * line)
    draw_text(painter, row, share_label(share), stage_ink, Qt::AlignRight);
  draw_lines(painter, row.translated(0, 1.1 * line), detail_of(at), theme().faint, detail_lines_);
  row.translate(0, (1.2 + detail_lines_) * line);
  QStringList size{node.rows ? rows_label(*node.rows) : "", bytes_label(node.bytes)};
  size.removeAll("");
  const Cell estimate = estimate_cell(node.estimated_bytes, node.bytes);
  const QString expected = area.width() < 21 * line ? Tr::tr("est. %1") : Tr::tr("Spark expects %1");
  two_ends(
      row, size.join(" · "), theme().ink, false,
      estimate.text.empty() || is_unbounded(node) ? translated_text(estimate.text) : expected.arg(qt(estimate.text)),
      theme().of(estimate.tone));
}

// From afar there is room only for a short name and the rows.
void PlanCanvas::paint_from_afar(QPainter& painter, const QRectF& area, const PlanView& node) const {
  const QString name = qt(scanned_table(node).value_or(node.name))
                           .replace("BroadcastExchange", "Broadcast")
                           .replace("BroadcastHash", "Broadcast");
  const QRectF row(area.left() + 4, area.top() + 2, area.width() - 8, (area.height() - 12) / (node.rows ? 2 : 1));
  painter.setFont(styled(font(), 1.8));
  draw_text(painter, row, name, theme().ink, Qt::AlignHCenter, is_join(node));
  if (node.rows)
    draw_text(painter, row.translated(0, row.height() - 2), rows_label(*node.rows), theme().faint, Qt::AlignHCenter);
  painter.setFont(font());
}

// They sit on the node's top edge, from its right.
void PlanCanvas::paint_badges(QPainter& painter, NodeAt at) const {
  const QRectF area = area_of(at);
  painter.setFont(styled(font(), 0.88, true));
  double right = area.right() - 8;
  const auto add_badge = [&](const QString& text, const QColor& colour, bool is_loud) {
    const double wide = painter.fontMetrics().horizontalAdvance(text) + 14;
    if (right - wide < area.left()) return;
    const QRectF pill(right - wide, area.top() - 0.72 * line_height(), wide, 1.1 * line_height());
    draw_box(painter, pill, is_loud ? colour : blend(theme().page, colour, 0.14), colour, 4);
    draw_text(painter, pill, text, is_loud ? theme().page : colour, Qt::AlignHCenter);
    right = pill.left() - 4;
  };
  const auto [first, end] = findings_.equal_range(at.second);
  for (const Finding* finding : std::ranges::subrange(first, end) | std::views::values) {
    const bool is_cause = is_culprit(at) && finding == first->second;
    add_badge(is_cause ? Tr::tr("Cause: %1").arg(finding_name(*finding)) : finding_name(*finding),
              is_cause ? theme().bad : theme().of(tone_of(finding->severity)), is_cause);
  }
  if (const std::string note = adaptive_note(node_at(at), *session_.query()); !note.empty())
    add_badge(Tr::tr("AQE: %1").arg(translated_text(note)), theme().good, false);
  painter.setFont(font());
}

// The whole plan in a corner, with the part that is in view. A click moves the view.
void PlanCanvas::paint_overview(QPainter& painter, const QRectF& seen) {
  const double scale = std::min(overview_width() / extent().width(), 0.7 * height() / extent().height());
  const QTransform shrink(scale, 0, 0, scale, width() - plan_margin - extent().width() * scale, plan_margin);
  const QRectF frame = shrink.mapRect(extent()).adjusted(-5, -5, 5, 5);
  draw_box(painter, frame, theme().page, theme().line, 4);
  for (std::size_t plan = 0; plan < plans_.size(); ++plan) {
    for (NodeAt at{plan, 0}; at.second < plans_[plan].nodes.size(); ++at.second) {
      const QColor usual =
          blend(theme().line, stage_colour(node_at(at).view.stage.value_or(0)), share_of(at).value_or(0));
      painter.fillRect(shrink.mapRect(area_of(at)), is_match(at)     ? theme().accent
                                                    : is_culprit(at) ? theme().bad
                                                                     : usual);
    }
  }
  draw_box(painter, shrink.mapRect(seen) & frame, Qt::transparent, QPen(theme().accent, 1.5), 2);
  add_spot(painter, frame, Tr::tr("The whole plan. Click to go there."), [this, grow = shrink.inverted()] {
    placed_ = centred_on(grow.map(pressed_at), view().m11());
    update();
  });
}

void PlanCanvas::dragged(QPointF from, QPointF to) {
  placed_ = view() * QTransform::fromTranslate(to.x() - from.x(), to.y() - from.y());
  update();
}

void PlanCanvas::wheelEvent(QWheelEvent* event) { zoom(std::pow(1.0015, event->angleDelta().y()), event->position()); }

void PlanCanvas::mouseDoubleClickEvent(QMouseEvent* event) { zoom(std::max(1 / view().m11(), 1.0), event->position()); }

void PlanCanvas::keyPressEvent(QKeyEvent* event) {
  switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal: return zoom(1.25, rect().center());
    case Qt::Key_Minus: return zoom(0.8, rect().center());
    case Qt::Key_0: return fit();
    case Qt::Key_Left: return dragged({}, {60, 0});
    case Qt::Key_Right: return dragged({}, {-60, 0});
    case Qt::Key_Up: return dragged({}, {0, 60});
    case Qt::Key_Down: return dragged({}, {0, -60});
    case Qt::Key_PageUp: return dragged({}, {0, 0.8 * height()});
    case Qt::Key_PageDown: return dragged({}, {0, -0.8 * height()});
    default: Canvas::keyPressEvent(event);
  }
}

// What was in view stays so when the pane of reasons opens, but not when the nodes change their size.
void PlanCanvas::resizeEvent(QResizeEvent* event) {
  if (event->oldSize().width() != width()) placed_.reset();
  size_nodes();
}

}  // namespace joinscope::gui
