#include <map>

#include "app/overview/task_summary.h"
#include "gui/kit/canvas.h"
#include "gui/views/views.h"
#include "model/base/text.h"
#include "model/base/workload/median.h"
#include "model/report/wording.h"

namespace joinscope::gui {
namespace {

// One shuffle as a bar for each partition, over a strip that shows which task reads it.
struct PartitionChart {
  const ShuffleReport& shuffle;
  QRectF plot;
  double line = 0;
  const std::vector<double>& sizes = shuffle.partition_bytes;
  double largest = std::ranges::max(sizes);
  // The threshold is drawn where it is near enough not to flatten the bars.
  bool shows_threshold = shuffle.skew_threshold && *shuffle.skew_threshold < 3 * largest;
  double top = 1.05 * std::max({largest, shows_threshold ? *shuffle.skew_threshold : 0, 1.0});

  double x_of(double partition) const {
    return plot.left() + plot.width() * partition / static_cast<double>(sizes.size());
  }
  double y_of(double bytes) const { return plot.bottom() - plot.height() * std::min(bytes / top, 1.0); }
  double reported(std::size_t at) const {
    return at < shuffle.reported_bytes.size() ? shuffle.reported_bytes[at] : sizes[at];
  }

  std::map<int, int> split_parts() const {
    std::map<int, int> parts;
    for (const PartitionRead& read : shuffle.reads) {
      // The other side of a split partition is read whole, many times.
      const auto at = static_cast<std::size_t>(read.first_partition);
      if (read.end_partition - read.first_partition == 1 && at < sizes.size() &&
          read.bytes < 0.9 * std::min(sizes[at], reported(at)))
        ++parts[read.first_partition];
    }
    std::erase_if(parts, [](const auto& entry) { return entry.second < 2; });
    return parts;
  }

  QString summary() const {
    std::vector<double> sorted = sizes;
    const double median = median_of(sorted);
    QStringList facts{counted(static_cast<double>(sizes.size()), Tr::tr("1 partition"), Tr::tr("%1 partitions")),
                      Tr::tr("median %1").arg(bytes_label(median)),
                      median > 0 && largest > 2 * median
                          ? Tr::tr("largest %1 (%2 times the median)")
                                .arg(bytes_label(largest), qt(ratio_text(largest / median)).chopped(1))
                          : Tr::tr("largest %1").arg(bytes_label(largest))};
    if (!shuffle.reads.empty())
      facts << Tr::tr("read by %1").arg(tasks_label(static_cast<double>(shuffle.reads.size())));
    if (const std::size_t splits = split_parts().size(); splits > 0) facts << Tr::tr("%1 split by AQE").arg(splits);
    return facts.join(" · ");
  }

  void paint_grid(QPainter& painter) const {
    for (const double tick :
         axis_ticks(0, top, std::clamp(static_cast<int>(plot.height() / line / 2.5), 2, 6), bytes_unit(top / 2))) {
      draw_line(painter, {plot.left(), y_of(tick)}, {plot.right(), y_of(tick)}, blend(theme().page, theme().line, 0.6));
      draw_text(painter, {0, y_of(tick) - line / 2, plot.left() - 8, line}, qt(bytes_text(tick)), theme().faint,
                Qt::AlignRight);
    }
  }

  void paint_reads(QPainter& painter) const {
    if (shuffle.reads.empty()) return;
    const double y = plot.bottom() + 0.7 * line;
    draw_text(painter, {0, y - line / 4, plot.left() - 8, line}, Tr::tr("tasks"), theme().faint, Qt::AlignRight);
    double painted_to = 0;
    for (bool odd = false; const PartitionRead& read : shuffle.reads) {
      if (x_of(read.end_partition) < painted_to + 1) continue;
      painted_to = x_of(read.end_partition);
      odd = !odd;
      painter.fillRect(QRectF(QPointF(x_of(read.first_partition), y), QPointF(painted_to, y + line / 2)),
                       blend(theme().page, theme().write, odd ? 1 : 0.4));
    }
    for (const auto [partition, parts] : split_parts()) {
      const double middle = x_of(partition + 0.5);
      const double half = std::max((x_of(1) - x_of(0)) / 2, 3.0);
      painter.fillRect(QRectF(middle - half, y, 2 * half, line / 2), theme().spill);
      const int cuts = std::min(parts, static_cast<int>((plot.bottom() - y_of(sizes[partition])) / 4));
      for (int cut = 1; cut < cuts; ++cut) {
        const double at = y_of(sizes[partition] * cut / cuts);
        draw_line(painter, {middle - half, at}, {middle + half, at}, QPen(theme().page, 1.2));
      }
    }
  }

  void paint_notes(QPainter& painter) const {
    std::vector<QRectF> taken;
    const auto note = [&](QPointF at, const QString& text, const QColor& colour) {
      const double wide = std::min(painter.fontMetrics().horizontalAdvance(text) + 8.0, plot.width() / 2);
      const double gap = 6 + std::min((x_of(1) - x_of(0)) / 2, 40.0);
      const QRectF area(at.x() + gap + wide < plot.right() ? at.x() + gap : at.x() - gap - wide, at.y() - line / 2,
                        wide, line);
      if (std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(area); })) return;
      taken.push_back(area);
      draw_box(painter, area, theme().page, Qt::NoPen, 3);
      draw_text(painter, area, text, colour, Qt::AlignHCenter);
    };
    if (shows_threshold) {
      const double y = y_of(*shuffle.skew_threshold);
      draw_line(painter, {plot.left(), y}, {plot.right(), y}, QPen(theme().warning, 1, Qt::DashLine));
      const bool peak_on_right = std::ranges::max_element(sizes) - sizes.begin() > std::ssize(sizes) / 2;
      note({peak_on_right ? plot.left() : plot.right(), y - 0.6 * line},
           Tr::tr("AQE's skew threshold: %1").arg(bytes_label(shuffle.skew_threshold)), theme().warning);
    }
    const std::map<int, int> parts = split_parts();
    for (const HotKeyReport& key : std::span(shuffle.hot_keys).first(std::min(shuffle.hot_keys.size(), 4UZ))) {
      if (key.partition < 0 || std::cmp_greater_equal(key.partition, sizes.size())) continue;
      QStringList facts{Tr::tr("%1: %2").arg(qt(key.name), rows_label(key.rows))};
      if (parts.contains(key.partition)) facts << Tr::tr("split in %1").arg(parts.at(key.partition));
      if (reported(key.partition) < sizes[key.partition] / 2)
        facts << Tr::tr("AQE sees only %1").arg(bytes_label(reported(key.partition)));
      note({x_of(key.partition + 0.5), y_of(sizes[key.partition])}, facts.join(" · "), theme().ink);
    }
  }
};

class PartitionsCanvas : public Canvas {
 public:
  explicit PartitionsCanvas(Session& session) : session_(session) { setAccessibleName(Tr::tr("Partition sizes")); }

  // Largest first, since that is where the trouble is.
  std::vector<const ShuffleReport*> shuffles() const {
    std::vector<const ShuffleReport*> drawn;
    if (session_.query() == nullptr) return drawn;
    for (const ShuffleReport& shuffle : session_.query()->shuffles) {
      if (!shuffle.partition_bytes.empty()) drawn.push_back(&shuffle);
    }
    for (const ShuffleReport& read : reads_) drawn.push_back(&read);
    std::ranges::stable_sort(drawn, std::greater{},
                             [](const ShuffleReport* one) { return std::ranges::max(one->partition_bytes); });
    return drawn;
  }

  void lay_out() {
    const auto& log = session_.evaluation().loaded.log;
    const bool is_measured = log && session_.query() != nullptr && session_.report()->producer == Producer::observed;
    reads_ = is_measured ? app::reads_after_aqe(*log, *session_.query()) : std::vector<ShuffleReport>{};
    double lines = 0;
    const std::vector<const ShuffleReport*> drawn = shuffles();
    for (const ShuffleReport* shuffle : drawn) lines += matters(*shuffle, *drawn.front()) ? least_lines : minor_lines;
    setMinimumHeight(static_cast<int>(lines * line_height()));
    update();
  }

 private:
  static constexpr double least_lines = 13;
  static constexpr double minor_lines = 5.2;

  // One whose largest partition is small beside the query's gets only a strip, unless it is selected.
  bool matters(const ShuffleReport& shuffle, const ShuffleReport& first) const {
    return std::ranges::max(shuffle.partition_bytes) >= 0.1 * std::ranges::max(first.partition_bytes) ||
           (shuffle.stage && shuffle.stage == session_.selection().stage);
  }

  void paint(QPainter& painter) override {
    const std::vector<const ShuffleReport*> drawn = shuffles();
    if (drawn.empty()) {
      const bool none = session_.query() == nullptr || session_.query()->shuffles.empty();
      return paint_notice(painter, none ? Tr::tr("Nothing is shuffled in this query, so no partition can be skewed.")
                                        : Tr::tr("The sizes of this query's partitions were not recorded."));
    }
    const double line = line_height();
    const auto major = static_cast<double>(
        std::ranges::count_if(drawn, [&](const ShuffleReport* one) { return matters(*one, *drawn.front()); }));
    const double minor = static_cast<double>(drawn.size()) - major;
    const double share = std::min((height() - minor * minor_lines * line) / major, 48 * line);
    for (double y = 0; const ShuffleReport* shuffle : drawn) {
      const bool in_full = matters(*shuffle, *drawn.front());
      const double tall = in_full ? share : minor_lines * line;
      const QRectF area(0, std::exchange(y, y + tall), width(), tall);
      const PartitionChart chart{
          *shuffle, area.adjusted(5.5 * line, (in_full ? 3.6 : 3) * line, -20, (in_full ? -1.9 : -0.7) * line), line};
      if (area.top() > 0) draw_line(painter, area.topLeft(), area.topRight(), blend(theme().page, theme().line, 0.6));
      if (shuffle->stage && shuffle->stage == session_.selection().stage)
        draw_box(painter, area.adjusted(4, 4, -4, -2), Qt::transparent, QPen(theme().accent, 2));
      const QRectF title(16, area.top() + 0.6 * line, width() - 36, line);
      draw_text(painter, title,
                shuffle->stage ? Tr::tr("%1: %2").arg(stage_number(*shuffle->stage), translated_text(shuffle->label))
                               : translated_text(shuffle->label),
                theme().ink, Qt::AlignLeft, true);
      draw_text(painter, title.translated(0, 1.1 * line), chart.summary(), theme().faint);
      add_spot(painter, title, translated_text(shuffle->label),
               [this, stage = shuffle->stage] { session_.select({stage}); });
      if (in_full) chart.paint_grid(painter);
      paint_bars(painter, chart, in_full ? theme().compute : blend(theme().page, theme().faint, 0.5));
      if (!in_full) continue;
      chart.paint_reads(painter);
      chart.paint_notes(painter);
    }
  }

  // Where partitions outnumber pixels, a bar stands for the largest of several.
  void paint_bars(QPainter& painter, const PartitionChart& chart, const QColor& colour) {
    const std::size_t count = chart.sizes.size();
    const std::size_t bars = std::min(count, static_cast<std::size_t>(std::max(chart.plot.width() / 2, 1.0)));
    const double step = chart.plot.width() / static_cast<double>(bars);
    for (std::size_t bar = 0; bar < bars; ++bar) {
      const auto group =
          std::span(chart.sizes).subspan(bar * count / bars, (bar + 1) * count / bars - bar * count / bars);
      const auto at = static_cast<std::size_t>(&*std::ranges::max_element(group) - chart.sizes.data());
      const double size = chart.sizes[at];
      if (size <= 0) continue;
      const bool skewed = chart.shuffle.skew_threshold && size > *chart.shuffle.skew_threshold;
      const double wide = std::min(step > 3 ? step * 0.8 : step, 80.0);
      const double rise = std::max(chart.plot.bottom() - chart.y_of(size), 1.0);
      const QRectF area(chart.plot.left() + step * (static_cast<double>(bar) + 0.5) - wide / 2,
                        chart.plot.bottom() - rise, wide, rise);
      painter.fillRect(skewed && wide < 5 ? area.adjusted(-1, 0, 1, 0) : area, skewed ? theme().spill : colour);
      const auto& records = chart.shuffle.partition_records;
      QStringList facts{Tr::tr("Partition %1: %2").arg(QString::number(at), bytes_label(size))};
      if (at < records.size()) facts << rows_label(records[at]);
      if (!chart.shuffle.reported_bytes.empty()) facts << Tr::tr("AQE sees %1").arg(bytes_label(chart.reported(at)));
      add_spot(painter, {area.left(), chart.plot.top(), step, chart.plot.height()}, facts.join('\n'));
    }
  }

  Session& session_;
  std::vector<ShuffleReport> reads_;
};

class PartitionsView : public View {
 public:
  explicit PartitionsView(Session& shown) : View(shown) {
    setLayout(box(QBoxLayout::TopToBottom, {scrolling(canvas_)}));
  }
  QWidget& picture() override { return *canvas_; }

 private:
  void refresh() override { canvas_->lay_out(); }

  PartitionsCanvas* canvas_ = new PartitionsCanvas(session);
};

}  // namespace

View* make_partitions_view(Session& session) { return new PartitionsView(session); }

}  // namespace joinscope::gui
