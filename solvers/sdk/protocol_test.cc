#include "solvers/sdk/protocol.h"

#include <csignal>
#include <set>
#include <string>

#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"

namespace assay::sdk {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Solve counts its calls, and dies of the input 9. Generate retries until it has three values.
Solver CountingSolver(Description description = {}) {
  return {std::move(description), +[](Reader& in) { return in.Int("N", 1, 9); },
          [](int n) {
            static int calls = 0;
            if (n == 9) std::raise(SIGUSR1);
            return ++calls;
          },
          [](Random& random, Writer& out) {
            std::set<int> values;
            while (values.size() < 3) values.insert(random.Int(1, 3));
            out.Line(values);
          }};
}

v1::SolverResponse Ask(const Solver& solver, const std::string& fields, const Macros& macros = {}) {
  v1::SolverRequest request;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(fields, &request));
  v1::SolverResponse response;
  EXPECT_TRUE(
      response.ParseFromString(internal::Respond(solver, macros, request).SerializeAsString()));
  return response;
}

TEST(ProtocolTest, DescribesMacrosAndAllowances) {
  EXPECT_FALSE(Ask(CountingSolver(), "describe {}").describe().omit_online_judge());
  const v1::SolverResponse response =
      Ask(CountingSolver({.allowances = {{"java", {.extra_memory_mib = 1}}}}), "describe {}",
          {.online_judge = false, .others = {"EVAL"}});
  EXPECT_TRUE(response.describe().omit_online_judge());
  EXPECT_THAT(response.describe().defines(), ElementsAre("EVAL"));
  EXPECT_EQ(response.describe().allowances().at("java").extra_memory_bytes(), 1 << 20);
}

TEST(ProtocolTest, KeepsErrorsValidUtf8) {
  const v1::SolverResponse response = Ask(CountingSolver(), R"(id: 7 solve { inputs: "\xff" })");
  EXPECT_EQ(response.id(), 7U);
  EXPECT_THAT(response.solve().results(0).invalid_input(), HasSubstr(R"(N is "\xff")"));
}

TEST(ProtocolTest, EveryInputHasFreshStateUnlessThePluginIsStateless) {
  const auto answer = [](bool stateless) {
    return Ask(CountingSolver({.stateless = stateless}), "solve { inputs: '1' }")
        .solve()
        .results(0)
        .answer();
  };
  EXPECT_EQ(answer(false), answer(false));
  EXPECT_NE(answer(true), answer(true));
}

TEST(ProtocolTest, ThePluginDiesAsItsChildDid) {
  EXPECT_EXIT(Ask(CountingSolver(), "solve { inputs: '9' }"), testing::KilledBySignal(SIGUSR1), "");
}

TEST(ProtocolTest, AGeneratorThatRetriesEndsUnderAReplayOfZeros) {
  EXPECT_EQ(Ask(CountingSolver(), "generate { replay { values: 0 } }").generate().input(),
            "1 2 3\n");
}

TEST(ProtocolTest, MakesATestByItsName) {
  const auto make = [](Random& random, Writer& out, int count) { out.Line(random.Word(count)); };
  const Solver solver = CountingSolver(
      {.tests = {{.name = "a", .make = {make, 20}}, {.name = "b", .make = {make, 20}}}});
  EXPECT_EQ(Ask(solver, "describe {}").describe().tests(1).generate().test(), "b");
  const std::string first = Ask(solver, "generate { test: 'a' }").generate().input();
  EXPECT_EQ(first.size(), 21U);
  EXPECT_NE(Ask(solver, "generate { test: 'b' }").generate().input(), first);
}

}  // namespace
}  // namespace assay::sdk
