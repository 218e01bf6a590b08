// Guesses where an input has a tree or a graph, to drop vertices from it. A wrong guess costs one
// run of the validator.

#ifndef SERVER_INPUTS_GRAPH_CUTS_H_
#define SERVER_INPUTS_GRAPH_CUTS_H_

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "server/inputs/lines.h"

namespace assay {

struct GraphText {
  Place vertex_counter;
  size_t vertex_count = 0;
  // The label of the first vertex: 0 or 1.
  int base = 1;
  // Of vertices counted from 0.
  std::vector<std::pair<size_t, size_t>> edges;
  // Each edge is a line from here on, or else this line has the parent of each vertex but the
  // first.
  size_t first_line = 0;
  bool is_parent_list = false;
  // Unset for a tree.
  std::optional<Place> edge_counter;
  // Whether the other numbers that could be labels are, as in queries.
  bool has_other_labels = false;
};

std::vector<GraphText> GuessGraphs(const Lines& lines);

// What becomes of the edges of a vertex that is dropped.
enum class LooseEdges { kMoveToNearest, kDrop };

// The text with only those vertices for which `kept` is true, labelled anew. At least one must be.
std::string CutVertices(const Lines& lines, const GraphText& graph, std::vector<bool> kept,
                        LooseEdges loose);

}  // namespace assay

#endif  // SERVER_INPUTS_GRAPH_CUTS_H_
