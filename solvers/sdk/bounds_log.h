#ifndef SOLVERS_SDK_BOUNDS_LOG_H_
#define SOLVERS_SDK_BOUNDS_LOG_H_

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "solvers/sdk/reader_hooks.h"
#include "solvers/sdk/solver.h"

namespace assay::sdk::internal {

// Holds every int64_t and every double, on x86-64 and on ARM64.
using Exact = long double;  // NOLINT(google-runtime-float)

// Notes, for each name that a reader is given, whether a value was at either end of its widest
// range.
class BoundsLog final : public Reader::Hooks {
 public:
  using Hooks::Hooks;

  // In order of name, the lower end first.
  std::vector<Solver::Bound> bounds() const;

  void OnNumber(std::string_view name, int64_t value, int64_t min, int64_t max) override {
    Note(name, value, min, max);
  }
  void OnReal(std::string_view name, double value, double min, double max) override {
    Note(name, value, min, max);
  }
  void OnWord(std::string_view name, size_t length, size_t min, size_t max) override;

 private:
  struct Range {
    Exact min;
    Exact max;
    Exact lowest_value;
    Exact highest_value;
  };

  void Note(std::string_view name, Exact value, Exact min, Exact max);

  std::map<std::string, Range, std::less<>> ranges_;
};

}  // namespace assay::sdk::internal

#endif  // SOLVERS_SDK_BOUNDS_LOG_H_
