#include "formats/report/html.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>
#include <variant>

#include "formats/report/svg_charts.h"
#include "model/base/text.h"
#include "model/report/answer.h"
#include "model/report/culprit.h"
#include "model/report/plain_text.h"
#include "model/report/wording.h"

namespace joinscope::formats {
namespace {

constexpr std::string_view style_sheet = R"(
:root{color-scheme:light dark;--page:#fff;--panel:#f4f6f8;--ink:#1c2430;--faint:#5f6b7a;--line:#d5dbe3;--good:#00785a;
--warning:#a35f00;--bad:#c4380a;--accent:#0072b2}
@media(prefers-color-scheme:dark){:root{--page:#161a20;--panel:#20262f;--ink:#e3e8ef;--faint:#97a3b3;--line:#39424f;
--good:#3fcf9f;--warning:#f0b03c;--bad:#ff8359;--accent:#62b8ee}}
body{font:14px/1.45 system-ui,sans-serif;max-width:1040px;margin:.8em auto;padding:0 1em;background:var(--page);color:var(--ink)}
h1{font-size:1.15em;margin:0}h2{font-size:1.1em;margin:1.3em 0 .5em;border-bottom:1px solid var(--line)}
h1,h2,p{overflow-wrap:anywhere}p{margin:.25em 0}p>b{display:inline-block;margin-right:.5em}
section:first-child>p:is(.good,.warning,.bad){font-size:1.15em;font-weight:600}
section:first-child>h1+p{margin:0}
.lead{margin:.6em 0;padding:.5em .9em;background:var(--panel);border-left:4px solid;border-radius:4px}
.lead>p{color:var(--ink)}.lead>p.verdict{color:inherit;font-size:1.25em;font-weight:600}
summary{cursor:pointer}.lead pre{background:var(--page)}
pre{background:var(--panel);color:var(--ink);padding:.8em;overflow:auto}.wide{overflow-x:auto}
table{border-collapse:collapse;width:100%;font-size:13px;font-variant-numeric:tabular-nums}
th{color:var(--faint);font-weight:500;text-align:left}th,td{padding:.15em .6em;white-space:nowrap;vertical-align:top}
tr:nth-child(even){background:var(--panel)}.r{text-align:right}
td.elastic{white-space:pre-wrap;overflow-wrap:anywhere;font:12px/1.6 ui-monospace,monospace;min-width:16em}
.bar{display:inline-block;width:70px;height:8px;margin-left:.6em;background:var(--line)}
.bar>i{display:block;height:8px;background:currentColor}.plain .bar>i{background:var(--accent)}
.strong{font-weight:600}.faint{color:var(--faint)}.good{color:var(--good)}.warning{color:var(--warning)}
.bad{color:var(--bad)}.accent{color:var(--accent)}
svg{display:block;margin:auto;max-width:100%;height:auto;font-size:12px}svg .on{color:var(--page);font-weight:600}svg text{fill:currentColor}
)";

std::string_view tone_class(Tone tone) {
  return std::array{"plain", "strong", "faint", "good", "warning", "bad", "accent"}[std::to_underlying(tone)];
}

std::string block_html(const Paragraph& paragraph) {
  const std::string text = html_text(paragraph.text);
  const std::string_view tone = tone_class(paragraph.tone);
  constexpr int most_open_lines = 12;
  if (const auto lines = std::ranges::count(text, '\n') + 1; paragraph.verbatim && lines > most_open_lines) {
    return fmt::format("<details><summary class=\"{}\"><b>{}</b> {} lines</summary><pre>{}</pre></details>\n", tone,
                       html_text(paragraph.label), lines, text);
  }
  if (paragraph.verbatim)
    return fmt::format("<b class=\"{}\">{}</b><pre>{}</pre>\n", tone, html_text(paragraph.label), text);
  if (trimmed(paragraph.label).empty()) return fmt::format("<p class=\"{}\">{}</p>\n", tone, text);
  return fmt::format("<p><b class=\"{}\">{}</b>{}</p>\n", tone, html_text(paragraph.label), text);
}

std::string block_html(const Grid& grid) {
  const std::vector<std::size_t> columns = grid.filled_columns();
  const auto place = [&](std::size_t column) {
    if (column < grid.alignment.size() && grid.alignment[column] == 'r') return "r";
    return column == grid.elastic ? "elastic" : "l";
  };
  std::string html = "<div class=\"wide\"><table><tr>";
  for (const std::size_t column : columns) {
    html += fmt::format("<th class=\"{}\">{}</th>", place(column), html_text(grid.headings[column]));
  }
  for (const std::vector<Cell>& row : grid.rows) {
    html += "</tr>\n<tr>";
    for (const std::size_t column : columns) {
      const Cell cell = column < row.size() ? row[column] : Cell{};
      html += fmt::format("<td class=\"{} {}\">{}", place(column), tone_class(cell.tone),
                          html_text(cut_to_width(printable(cell.text), 300)));
      if (cell.bar) {
        html += fmt::format(R"(<span class="bar"><i style="width:{:.0f}%"></i></span>)",
                            100 * std::clamp(*cell.bar, 0.0, 1.0));
      }
      html += "</td>";
    }
  }
  return html + "</tr></table></div>\n";
}

std::string section_html(std::string_view title, std::string_view body, int level = 2) {
  if (body.empty()) return "";
  const std::string heading = title.empty() ? "" : fmt::format("<h{0}>{1}</h{0}>\n", level, html_text(title));
  return fmt::format("<section>{}{}</section>\n", heading, body);
}

std::string drawings_html(const Drawn& drawn, bool named, const std::string& remarks) {
  if (drawn.query == nullptr) return remarks;
  std::string of = named ? ": " + drawn.report->title : "";
  if (drawn.report->queries.size() > 1) of += fmt::format(" (query {})", drawn.query->id);
  return section_html("Timeline" + of, stages_svg(*drawn.query)) + remarks +
         section_html("Plan graph" + of, plan_svg(*drawn.query)) +
         section_html("Partitions" + of, partitions_svg(*drawn.query));
}

// Returns whether the page had it.
bool take_paragraph(Page& page, std::string_view text) {
  for (Section& section : page) {
    const auto found = std::ranges::find_if(section.blocks, [&](const PageBlock& block) {
      const auto* paragraph = std::get_if<Paragraph>(&block);
      return paragraph != nullptr && paragraph->text == text;
    });
    if (found == section.blocks.end()) continue;
    section.blocks.erase(found);
    return true;
  }
  return false;
}

// The verdict, its cause and the fix, taken from wherever the page has them. A notebook shows little else unscrolled.
std::string take_lead(Page& page, const Drawn& run) {
  const Finding* cause = leading_finding(*run.report, run.query);
  if (cause == nullptr || !take_paragraph(page, cause->text.str())) return "";
  const std::vector<Paragraph> said = finding_paragraphs(*cause, true);
  for (const Paragraph& paragraph : said | std::views::drop(1)) take_paragraph(page, paragraph.text);
  const bool is_of_query = run.query != nullptr && cause == run.query->findings.data();
  const Verdict end = is_of_query ? verdict(*run.query, run.report->producer) : verdict(*run.report);
  take_paragraph(page, end.text.str());
  const std::string subject =
      is_of_query && run.report->queries.size() > 1 ? fmt::format("Query {}: ", run.query->id) : "";
  std::string html = fmt::format(R"(<div class="lead {}"><p class="verdict">{}</p>)", tone_class(end.tone),
                                 html_text(subject + end.text.str()));
  for (const Paragraph& paragraph : said) html += block_html(paragraph);
  return html + "</div>\n";
}

}  // namespace

std::string html_text(std::string_view text) {
  std::string escaped;
  for (const char c : printable_lines(text)) {
    if (std::string_view("<>&\"'").contains(c)) {
      escaped += fmt::format("&#{};", static_cast<int>(c));
    } else {
      escaped += c;
    }
  }
  return escaped;
}

std::string html_page(const Page& page, std::span<const Drawn> drawn) {
  std::string body;
  Page rest = page;
  const std::string lead = drawn.size() == 1 ? take_lead(rest, drawn.front()) : "";
  for (const Section& section : rest) {
    const bool first = &section == rest.data();
    std::vector<std::string> blocks;
    blocks.reserve(section.blocks.size());
    for (const PageBlock& block : section.blocks)
      blocks.push_back(std::visit([](const auto& one) { return block_html(one); }, block));
    std::string later;
    if (first && !lead.empty()) {
      // Only the line that says what was run comes before the cause. The rest waits until after the timeline.
      for (const std::string& block : blocks | std::views::drop(1)) later += block;
      blocks.resize(1);
      blocks.push_back(lead);
    }
    body += section_html(section.title, fmt::format("{}", fmt::join(blocks, "")), first ? 1 : 2);
    if (!first) continue;
    for (const Drawn& run : drawn) body += drawings_html(run, drawn.size() > 1, section_html("The whole run", later));
  }
  return fmt::format(R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="generator" content="joinscope"><title>{}</title><style>{}</style></head>
<body>{}</body></html>
)",
                     html_text(page.empty() ? "joinscope" : page.front().title), style_sheet, body);
}

}  // namespace joinscope::formats
