#include "server/inputs/graph_cuts.h"

#include <set>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace assay {

namespace {

// What all guesses make of the text.
std::set<std::string> CutEveryWay(const std::string& text, const std::vector<bool>& kept,
                                  LooseEdges loose = LooseEdges::kMoveToNearest) {
  const Lines lines = SplitIntoLines(text);
  std::set<std::string> texts;
  for (const GraphText& graph : GuessGraphs(lines)) {
    if (graph.vertex_count == kept.size()) texts.insert(CutVertices(lines, graph, kept, loose));
  }
  return texts;
}

TEST(CutVertices, JoinsTheNeighboursAndDropsTheVertexsValue) {
  EXPECT_THAT(CutEveryWay("4\n10 20 30 40\n1 2 7\n2 3 8\n3 4 9\n", {true, false, true, true}),
              testing::Contains("3\n10 30 40\n1 2 8\n2 3 9\n"));
}

TEST(CutVertices, CountsTheEdgesAndRelabelsQueries) {
  const std::string text = "4 4\n0 1\n1 2\n2 0\n2 3\n1\n3 2\n";
  EXPECT_THAT(CutEveryWay(text, {false, true, true, true}),
              testing::Contains("3 2\n0 1\n1 2\n1\n2 1\n"));
  EXPECT_THAT(CutEveryWay(text, {true, true, false, true}, LooseEdges::kDrop),
              testing::Contains(testing::StartsWith("3 1\n0 1\n1\n")));
}

TEST(CutVertices, GivesOrphansTheirNearestAncestor) {
  EXPECT_THAT(CutEveryWay("5\n1 2 3 3\n", {true, true, false, true, true}),
              testing::Contains("4\n1 2 2\n"));
}

}  // namespace

}  // namespace assay
