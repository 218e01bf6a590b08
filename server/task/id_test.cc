#include "server/task/id.h"

#include <string>

#include "gtest/gtest.h"

namespace assay {
namespace {

TEST(Ids, OnlyTestNamesMayHaveDotsAndSlashes) {
  const struct {
    std::string name;
    bool is_id;
    bool is_test_name;
  } rows[] = {{"boj-1_A", true, true},
              {std::string(100, 'a'), true, true},
              {"secret/1.in", false, true},
              {"a.b", false, true},
              {std::string(101, 'a'), false, false},
              {"", false, false},
              {"-a", false, false},
              {"../a", false, false},
              {"a b", false, false},
              {"a합", false, false},
              {std::string("a\0", 2), false, false}};
  for (const auto& [name, is_id, is_test_name] : rows) {
    EXPECT_EQ(CheckProblemId(name).ok(), is_id) << name;
    EXPECT_EQ(CheckTestName(name).ok(), is_test_name) << name;
  }
}

}  // namespace
}  // namespace assay
