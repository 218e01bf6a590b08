#include "server/cli/timings_page.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "server/cli/print.h"
#include "server/cli/timings_tables.h"
#include "server/text/escape.h"
#include "server/wire/time.h"

namespace assay {
namespace {

constexpr std::string_view kHead = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Assay timings</title>
<style>
:root { color-scheme: light dark; --bar: #3b78c3; --judge: #3d9463; --limit: #d2452f; --rule: #8884 }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem }
section { overflow-x: auto; margin-top: 2rem }
h2 { font-size: 1.1rem; margin: 0 0 .3rem; overflow-wrap: anywhere }
table { border-collapse: collapse; table-layout: fixed; width: 100%; min-width: 56rem }
th, td { padding: 0 .4rem; border-bottom: 1px solid var(--rule); text-align: right; white-space: nowrap }
td { font-variant-numeric: tabular-nums }
thead th { font-size: .85rem; font-weight: 500; opacity: .75 }
th:first-child { text-align: left; width: 5.5rem; overflow: hidden; text-overflow: ellipsis }
th:last-child { width: 42% }
svg { display: block; width: 100%; overflow: visible }
rect { fill: var(--bar) }
.judge rect { fill: var(--judge) }
line { stroke: var(--rule) }
line.limit { stroke: var(--limit); stroke-width: 2 }
line.reference { stroke: var(--judge); stroke-width: 2; stroke-dasharray: 3 2 }
text { fill: currentColor; text-anchor: middle; font-size: .75rem }
b.limit, td.tight { color: var(--limit); font-weight: 600 }
b.reference { color: var(--judge) }
table.list { table-layout: auto; min-width: 0 }
.list th { width: auto }
.list th, .list td { padding: 0 1rem }
.list .text { text-align: left }
</style>
<h1>Timings</h1>
<p>A language's row has its accepted programs, by scaled CPU time on their slowest test. The scale is
logarithmic. The <b class="limit">solid line</b> is that language's limit, and the
<b class="reference">dashed line</b> the reference's median. Headroom is the limit divided by the
slowest.</p>
)";

constexpr int kChartHeight = 40;

std::string Html(std::string_view text) {
  return absl::StrReplaceAll(Printable(text),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

double Log10Nanoseconds(const google::protobuf::Duration& time) {
  return std::log10(std::max(10.0, absl::ToDoubleNanoseconds(FromProto(time))));
}

struct Series {
  std::string name;
  const v1::Distribution* times = nullptr;
  // Null for the judge's own times.
  const google::protobuf::Duration* limit = nullptr;
};

std::vector<Series> SeriesOf(const v1::ProblemTimings& problem) {
  std::vector<Series> all;
  for (const v1::LanguageTimings& entry : problem.languages()) {
    all.push_back(
        {.name = entry.language(),
         .times = entry.has_scaled_time() ? &entry.scaled_time() : &entry.contestant_time(),
         .limit = &entry.time_limit()});
  }
  all.push_back({.name = "reference", .times = &problem.reference_time()});
  all.push_back({.name = "checking", .times = &problem.check_time()});
  std::erase_if(all, [](const Series& series) { return series.times->bins().empty(); });
  return all;
}

// The whole decades that hold all of one problem's series.
class Scale {
 public:
  explicit Scale(const std::vector<Series>& all) {
    for (const Series& series : all) {
      Include(series.times->bins().begin()->start());
      Include(series.times->bins().rbegin()->end());
      if (series.limit != nullptr) Include(*series.limit);
    }
  }

  double Percent(const google::protobuf::Duration& time) const {
    return Percent(Log10Nanoseconds(time));
  }

  std::string Grid() const {
    std::string svg;
    for (int decade = first_; decade <= last_; ++decade) svg += Line("", Percent(decade));
    return svg;
  }

  std::string Labels() const {
    std::string svg;
    const int step = last_ - first_ > 8 ? 2 : 1;
    for (int decade = first_; decade <= last_; decade += step) {
      absl::StrAppendFormat(&svg, R"(<text x="%.2f%%" y="14">%s</text>)", Percent(decade),
                            FormatDuration(ToProto(absl::Nanoseconds(std::pow(10.0, decade)))));
    }
    return svg;
  }

  static std::string Line(std::string_view style, double percent) {
    return absl::StrFormat(R"(<line class="%s" x1="%.2f%%" x2="%.2f%%" y2="100%%"/>)", style,
                           percent, percent);
  }

 private:
  void Include(const google::protobuf::Duration& time) {
    first_ = std::min(first_, static_cast<int>(std::floor(Log10Nanoseconds(time))));
    last_ = std::max({last_, first_ + 1, static_cast<int>(std::ceil(Log10Nanoseconds(time)))});
  }

  // With margins for the outermost labels.
  double Percent(double exponent) const {
    return 6 + (88 * (exponent - first_) / (last_ - first_));
  }

  int first_ = std::numeric_limits<int>::max();
  int last_ = 0;
};

std::string Chart(const Series& series, const Scale& scale, const v1::Distribution& reference) {
  std::string svg = scale.Grid();
  const auto tallest = static_cast<double>(
      std::ranges::max(series.times->bins(), {}, &v1::Distribution::Bin::count).count());
  for (const v1::Distribution::Bin& bin : series.times->bins()) {
    // Even a single slow program has to show.
    const double height =
        std::max(3.0, (kChartHeight - 6) * static_cast<double>(bin.count()) / tallest);
    const double left = scale.Percent(bin.start());
    absl::StrAppendFormat(
        &svg,
        R"(<rect x="%.2f%%" width="%.2f%%" y="%.1f" height="%.1f"><title>%d from %s to %s</title></rect>)",
        left, scale.Percent(bin.end()) - left, kChartHeight - height, height, bin.count(),
        FormatDuration(bin.start()), FormatDuration(bin.end()));
  }
  if (series.limit == nullptr) return svg;
  if (reference.count() > 0) svg += Scale::Line("reference", scale.Percent(reference.p50()));
  return svg + Scale::Line("limit", scale.Percent(*series.limit));
}

std::string LimitCells(const Series& series) {
  if (series.limit == nullptr) return "<td><td>";
  const double headroom = absl::FDivDuration(
      FromProto(*series.limit), std::max(FromProto(series.times->max()), absl::Microseconds(1)));
  return absl::StrFormat(R"(<td>%s<td class="%s">%.*f×)", FormatDuration(*series.limit),
                         headroom < 2 ? "tight" : "", headroom < 10 ? 1 : 0, headroom);
}

std::string Section(const v1::ProblemTimings& problem) {
  const std::vector<Series> all = SeriesOf(problem);
  if (all.empty()) return "";
  const Scale scale(all);
  std::string html = absl::StrFormat(
      "<section><h2>%s</h2><table>\n<thead><tr><th>Time of<th>Count<th>Median<th>p95<th>Slowest"
      "<th>Limit<th>Headroom<th><svg height=\"20\">%s</svg>\n<tbody>\n",
      Html(problem.problem()), scale.Labels());
  for (const Series& series : all) {
    const v1::Distribution& times = *series.times;
    absl::StrAppendFormat(
        &html,
        R"(<tr class="%s"><th scope="row">%s<td>%d<td>%s<td>%s<td>%s%s<td><svg height="%d">%s</svg>)"
        "\n",
        series.limit == nullptr ? "judge" : "", Html(series.name), times.count(),
        FormatDuration(times.p50()), FormatDuration(times.p95()), FormatDuration(times.max()),
        LimitCells(series), kChartHeight, Chart(series, scale, problem.reference_time()));
  }
  return html + "</table></section>\n";
}

std::string ListSection(std::string_view title, std::string_view explanation, const Rows& rows) {
  if (rows.size() == 1) return "";
  const std::vector<std::string>& headings = rows.front();
  const auto style = [&](size_t column) { return headings[column].starts_with('>') ? "" : "text"; };
  std::string html = absl::StrFormat(
      "<section><h2>%s</h2><p>%s</p><table class=\"list\">\n<thead><tr>", title, explanation);
  for (size_t column = 0; column < headings.size(); ++column) {
    const std::string_view heading = absl::StripPrefix(headings[column], ">");
    absl::StrAppendFormat(&html, R"(<th class="%s">%c%s)", style(column), heading[0],
                          absl::AsciiStrToLower(heading.substr(1)));
  }
  html += "\n<tbody>";
  for (size_t row = 1; row < rows.size(); ++row) {
    html += "\n<tr>";
    for (size_t column = 0; column < rows[row].size(); ++column) {
      absl::StrAppendFormat(&html, R"(<td class="%s">%s)", style(column), Html(rows[row][column]));
    }
  }
  return html + "\n</table></section>\n";
}

}  // namespace

std::string TimingsPage(const v1::ListTimingsResponse& timings, absl::Time now) {
  std::string sections;
  for (const v1::ProblemTimings& problem : timings.timings()) sections += Section(problem);
  return absl::StrCat(
      kHead, sections.empty() ? "<p>No times have been recorded.</p>\n" : sections,
      ListSection("Submissions near a limit",
                  "They took from 80% to 125% of it, or noise left their time uncertain.",
                  NearLimitRows(timings)),
      ListSection("Hosts",
                  "A host's times are divided by its factor. Noise is how much the slowest tenth "
                  "of its probes was slowed, with one slot busy and with all.",
                  HostRows(timings)),
      absl::FormatTime("<p>As of %Y-%m-%d %H:%M UTC.</p>\n", now, absl::UTCTimeZone()),
      "</html>\n");
}

}  // namespace assay
