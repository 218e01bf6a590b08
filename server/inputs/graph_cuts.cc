#include "server/inputs/graph_cuts.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace assay {

namespace {

constexpr size_t kNoVertex = SIZE_MAX;
// The counts are within so many lines from the start, and the edges as near to the counts.
constexpr size_t kHeadingLines = 3;
constexpr size_t kMostHeadingTokens = 6;

size_t VertexIn(std::string_view token, const GraphText& graph) {
  const int64_t vertex = IntegerIn(token).value_or(-1) - graph.base;
  return vertex >= 0 && std::cmp_less(vertex, graph.vertex_count) ? vertex : kNoVertex;
}

bool ReadEdges(const Lines& lines, size_t count, GraphText& graph) {
  if (count == 0 || graph.first_line + (graph.is_parent_list ? 1 : count) > lines.size())
    return false;
  const Line& first = lines[graph.first_line];
  if (graph.is_parent_list ? first.size() != count : first.size() < 2) return false;
  for (size_t i = 0; i < count; ++i) {
    if (graph.is_parent_list) {
      graph.edges.emplace_back(VertexIn(first[i], graph), i + 1);
    } else if (const Line& line = lines[graph.first_line + i]; line.size() == first.size()) {
      graph.edges.emplace_back(VertexIn(line[0], graph), VertexIn(line[1], graph));
    } else {
      return false;
    }
    if (std::max(graph.edges.back().first, graph.edges.back().second) == kNoVertex) return false;
  }
  return true;
}

// The numbers near the start that could count something.
std::vector<std::pair<Place, size_t>> FindCounters(const Lines& lines) {
  constexpr int64_t kMostVertices = 2'000'000;
  std::vector<std::pair<Place, size_t>> counters;
  for (size_t i = 0; i < std::min(kHeadingLines, lines.size()); ++i) {
    if (lines[i].size() > kMostHeadingTokens) break;
    for (size_t j = 0; j < lines[i].size(); ++j) {
      const int64_t count = IntegerIn(lines[i][j]).value_or(0);
      if (count > 0 && count <= kMostVertices)
        counters.emplace_back(Place{.line = i, .token = j}, count);
    }
  }
  return counters;
}

// For each vertex, the nearest one that is kept. In a list of parents, that is an ancestor.
std::vector<size_t> NearestKept(const GraphText& graph, const std::vector<bool>& kept) {
  std::vector<std::vector<size_t>> neighbours(graph.vertex_count);
  for (const auto& [from, to] : graph.edges) {
    neighbours[from].push_back(to);
    if (!graph.is_parent_list) neighbours[to].push_back(from);
  }
  std::vector<size_t> nearest(graph.vertex_count, kNoVertex);
  std::vector<size_t> queue;
  for (size_t vertex = 0; vertex < kept.size(); ++vertex) {
    if (kept[vertex]) queue.push_back(nearest[vertex] = vertex);
  }
  const size_t first = queue.front();
  for (size_t next = 0; next < queue.size(); ++next) {
    for (const size_t neighbour : neighbours[queue[next]]) {
      if (nearest[neighbour] != kNoVertex) continue;
      nearest[neighbour] = nearest[queue[next]];
      queue.push_back(neighbour);
    }
  }
  std::ranges::replace(nearest, kNoVertex, first);
  return nearest;
}

class VertexCutter {
 public:
  VertexCutter(const Lines& lines, const GraphText& graph, std::vector<bool> kept)
      : lines_(lines), graph_(graph), kept_(std::move(kept)), labels_(kept_.size()) {
    for (size_t vertex = 0; vertex < kept_.size(); ++vertex) {
      if (kept_[vertex]) labels_[vertex] = graph.base + kept_count_++;
    }
    const std::vector<size_t> nearest = NearestKept(graph, kept_);
    for (size_t vertex = 0; vertex < kept_.size(); ++vertex)
      labels_[vertex] = labels_[nearest[vertex]];
  }

  std::string Cut(LooseEdges loose) {
    const std::string edges = graph_.is_parent_list ? ParentList() : EdgeList(loose);
    std::string text;
    for (size_t i = 0; i < graph_.first_line; ++i) text += OtherLine(i);
    text += edges;
    const size_t end = graph_.first_line + (graph_.is_parent_list ? 1 : graph_.edges.size());
    for (size_t i = end; i < lines_.size(); ++i) text += OtherLine(i);
    return text;
  }

 private:
  std::string ParentList() const {
    std::vector<size_t> parents;
    for (const auto& [parent, child] : graph_.edges) {
      if (kept_[child]) parents.push_back(labels_[parent]);
    }
    return absl::StrJoin(parents, " ") + "\n";
  }

  // It makes no loop or parallel edge, and keeps those that there were.
  std::string EdgeList(LooseEdges loose) {
    std::set<std::pair<size_t, size_t>> joined;
    for (const auto& [from, to] : graph_.edges) {
      if (kept_[from] && kept_[to]) joined.insert(std::minmax(labels_[from], labels_[to]));
    }
    std::string text;
    for (size_t i = 0; i < graph_.edges.size(); ++i) {
      const auto [from, to] = graph_.edges[i];
      size_t first = labels_[from];
      size_t second = labels_[to];
      if (!kept_[from] || !kept_[to]) {
        if (loose == LooseEdges::kDrop || first == second ||
            !joined.insert(std::minmax(first, second)).second)
          continue;
        // Some formats want the lower label first.
        if (from < to && first > second) std::swap(first, second);
      }
      absl::StrAppend(&text, first, " ", second);
      const Line& line = lines_[graph_.first_line + i];
      for (size_t j = 2; j < line.size(); ++j) absl::StrAppend(&text, " ", line[j]);
      text += '\n';
      ++edge_count_;
    }
    return text;
  }

  std::string OtherLine(size_t index) const {
    const Line& line = lines_[index];
    const bool has_counter = index == graph_.vertex_counter.line ||
                             (graph_.edge_counter && index == graph_.edge_counter->line);
    const bool is_later = index > graph_.vertex_counter.line;
    const bool is_by_vertex = is_later && !has_counter && line.size() == kept_.size();
    std::vector<std::string> tokens;
    for (size_t j = 0; j < line.size(); ++j) {
      const Place place = {.line = index, .token = j};
      // A number on its own line, or beside the number of vertices, is likelier a count.
      const bool may_be_label = has_counter ? j >= 2 : is_later && line.size() > 1;
      if (place == graph_.vertex_counter || place == graph_.edge_counter) {
        tokens.push_back(absl::StrCat(place == graph_.vertex_counter ? kept_count_ : edge_count_));
      } else if (is_by_vertex) {
        if (kept_[j]) tokens.emplace_back(line[j]);
      } else if (graph_.has_other_labels && may_be_label &&
                 VertexIn(line[j], graph_) != kNoVertex) {
        tokens.push_back(absl::StrCat(labels_[VertexIn(line[j], graph_)]));
      } else {
        tokens.push_back(is_later ? WithoutDroppedLetters(line[j]) : std::string(line[j]));
      }
    }
    return absl::StrJoin(tokens, " ") + "\n";
  }

  // For a word with a letter for each vertex.
  std::string WithoutDroppedLetters(std::string_view token) const {
    if (token.size() != kept_.size() ||
        (IntegerIn(token) && token.find_first_not_of("01") != std::string::npos))
      return std::string(token);
    std::string letters;
    for (size_t i = 0; i < token.size(); ++i) letters.append(kept_[i] ? 1 : 0, token[i]);
    return letters;
  }

  const Lines& lines_;
  const GraphText& graph_;
  const std::vector<bool> kept_;
  std::vector<size_t> labels_;
  size_t kept_count_ = 0;
  size_t edge_count_ = 0;
};

}  // namespace

std::vector<GraphText> GuessGraphs(const Lines& lines) {
  std::vector<GraphText> guesses;
  // Weights pass for counts too, so a large graph could be guessed hundreds of times.
  constexpr size_t kMostEdges = 4'000'000;
  size_t edges = 0;
  const auto add = [&](GraphText graph, size_t edge_count) {
    for (const int base : {1, 0}) {
      if (edges > kMostEdges) return;
      graph.base = base;
      graph.edges.clear();
      if (!ReadEdges(lines, edge_count, graph)) continue;
      guesses.emplace_back(graph).has_other_labels = true;
      guesses.push_back(graph);
      edges += graph.edges.size();
    }
  };
  const auto counters = FindCounters(lines);
  for (const auto& [place, count] : counters) {
    if (count < 2) continue;
    for (size_t line = place.line + 1; line <= place.line + kHeadingLines; ++line) {
      GraphText graph = {.vertex_counter = place, .vertex_count = count, .first_line = line};
      add(graph, count - 1);
      for (const auto& [other, edge_count] : counters) {
        graph.edge_counter = other;
        if (other != place && other.line < line) add(graph, edge_count);
      }
      graph.edge_counter.reset();
      graph.is_parent_list = true;
      add(graph, count - 1);
    }
  }
  return guesses;
}

std::string CutVertices(const Lines& lines, const GraphText& graph, std::vector<bool> kept,
                        LooseEdges loose) {
  // The root has no entry in the list, so no other vertex can take its place.
  if (graph.is_parent_list) kept.front() = true;
  return VertexCutter(lines, graph, std::move(kept)).Cut(loose);
}

}  // namespace assay
