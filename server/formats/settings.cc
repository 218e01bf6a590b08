#include "server/formats/settings.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "server/text/escape.h"
#include "server/text/suggest.h"

namespace assay {

std::vector<std::string> SplitWords(std::string_view text) {
  return absl::StrSplit(text, absl::ByAsciiWhitespace(), absl::SkipEmpty());
}

Settings::Settings(std::string file, const std::string& text) : file_(std::move(file)) {
  // Every value comes with one of these signs, and takes some 500 bytes once it is parsed.
  constexpr int64_t kMaxSigns = 50'000;
  const auto is_sign = [](char c) { return absl::StrContains(",:-?[{", c); };
  if (std::ranges::count_if(text, is_sign) > kMaxSigns) {
    *status_ = absl::InvalidArgumentError(absl::StrCat(file_, ": it is too large, with more than ",
                                                       kMaxSigns, " of the signs , : - ? [ {"));
    return;
  }
  try {
    node_ = YAML::Load(text);
    if (node_.IsMap() || node_.IsNull()) return;
    *status_ = absl::InvalidArgumentError(file_ + ": expected lines of the form KEY: VALUE");
  } catch (const YAML::Exception& error) {
    *status_ = absl::InvalidArgumentError(
        absl::StrCat(file_, ", line ", error.mark.line + 1, ": ", error.msg));
  }
}

Settings::Settings(const Settings& parent, const YAML::Node& node)
    : file_(parent.file_), node_(node), status_(parent.status_) {}
Settings::Settings(const Settings&) = default;
Settings::~Settings() = default;

YAML::Node Settings::Find(const std::string& key) const {
  return node_.IsMap() && node_[key].IsDefined() ? node_[key] : YAML::Node();
}

bool Settings::Has(const std::string& key) const { return !Find(key).IsNull(); }
bool Settings::HasMap(const std::string& key) const { return Find(key).IsMap(); }

std::vector<std::string> Settings::Keys() const {
  std::vector<std::string> keys;
  if (!node_.IsMap()) return keys;
  for (const auto& entry : node_) keys.push_back(entry.first.Scalar());
  return keys;
}

std::optional<std::string> Settings::Text(const std::string& key) const {
  const YAML::Node value = Find(key);
  if (value.IsScalar()) return value.Scalar();
  if (!value.IsNull()) Fail(key, "expected a single value");
  return std::nullopt;
}

std::optional<double> Settings::Number(const std::string& key, double min, double max) const {
  const std::optional<std::string> text = Text(key);
  if (!text) return std::nullopt;
  if (double value = 0; absl::SimpleAtod(*text, &value) && value >= min && value <= max)
    return value;
  Fail(key, absl::StrCat("it is ", Quote(*text), ", expected a number from ", min, " to ", max));
  return std::nullopt;
}

std::optional<bool> Settings::Flag(const std::string& key) const {
  if (!Has(key)) return std::nullopt;
  if (bool value = false; YAML::convert<bool>::decode(Find(key), value)) return value;
  Fail(key, "expected true or false");
  return std::nullopt;
}

std::optional<std::vector<std::string>> Settings::Words(const std::string& key) const {
  const YAML::Node value = Find(key);
  if (value.IsNull()) return std::nullopt;
  if (!value.IsSequence()) return SplitWords(Text(key).value_or(""));
  std::vector<std::string> words;
  for (const YAML::Node& word : value) {
    if (!word.IsScalar()) Fail(key, "expected a list of single values");
    words.push_back(word.Scalar());
  }
  return words;
}

Settings Settings::Map(const std::string& key) const {
  if (Has(key) && !HasMap(key)) Fail(key, "expected lines of the form KEY: VALUE below it");
  return {*this, Find(key)};
}

void Settings::AllowOnly(std::string_view known) const {
  const std::vector<std::string> allowed = SplitWords(known);
  for (const std::string& key : Keys()) {
    if (std::ranges::count(allowed, key) > 0) continue;
    Fail(key, "this key is unknown or not supported" + DidYouMean(key, allowed));
  }
}

void Settings::Fail(const std::string& key, std::string_view cause) const {
  const YAML::Mark mark = Find(key).Mark();
  const std::string line = mark.is_null() ? "" : absl::StrCat(", line ", mark.line + 1);
  status_->Update(absl::InvalidArgumentError(absl::StrCat(file_, line, ": ", key, ": ", cause)));
}

}  // namespace assay
