#ifndef SERVER_FORMATS_SETTINGS_H_
#define SERVER_FORMATS_SETTINGS_H_

#include <yaml-cpp/node/node.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/status/status.h"

namespace assay {

// A map in a YAML file. The first error is kept, with its file and line, for the whole file, and
// reading goes on as if the key were missing. So a loader checks `status` once, at the end.
class Settings {
 public:
  Settings(std::string file, const std::string& text);
  Settings(const Settings&);
  // yaml-cpp would assign into the document.
  Settings& operator=(const Settings&) = delete;
  ~Settings();

  bool Has(const std::string& key) const;
  bool HasMap(const std::string& key) const;
  std::vector<std::string> Keys() const;

  std::optional<std::string> Text(const std::string& key) const;
  std::optional<double> Number(const std::string& key, double min, double max) const;
  std::optional<bool> Flag(const std::string& key) const;
  // From a list, or from a text with spaces.
  std::optional<std::vector<std::string>> Words(const std::string& key) const;
  // Empty if it is missing.
  Settings Map(const std::string& key) const;

  // `known` has spaces between the keys.
  void AllowOnly(std::string_view known) const;
  void Fail(const std::string& key, std::string_view cause) const;
  const absl::Status& status() const { return *status_; }

 private:
  Settings(const Settings& parent, const YAML::Node& node);
  // Null if it is missing.
  YAML::Node Find(const std::string& key) const;

  std::string file_;
  YAML::Node node_;
  std::shared_ptr<absl::Status> status_ = std::make_shared<absl::Status>();
};

std::vector<std::string> SplitWords(std::string_view text);

}  // namespace assay

#endif  // SERVER_FORMATS_SETTINGS_H_
