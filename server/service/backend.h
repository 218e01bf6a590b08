#ifndef SERVER_SERVICE_BACKEND_H_
#define SERVER_SERVICE_BACKEND_H_

#include <cstdint>
#include <memory>

#include "server/service/grader.h"
#include "server/service/grading_queue.h"
#include "server/service/problems.h"

namespace assay {

// All of a server but its transport.
class Backend {
 public:
  struct Options {
    Path data_folder;
    // The built-in problems are added to its folders.
    Catalog::Options catalog;
    int max_waiting_calls = GradingQueue::Options().max_waiting_calls;
    int64_t max_upload_bytes = 4096 * kMiB;
  };

  static absl::StatusOr<std::unique_ptr<Backend>> Open(Options options);

  Catalog& catalog() { return *catalog_; }
  Store& store() { return *store_; }
  const Uploads& uploads() const { return uploads_; }
  Problems& problems() { return problems_; }
  const Grader& grader() const { return grader_; }
  GradingQueue& grading_queue() { return grading_queue_; }

 private:
  Backend(const Options& options, std::unique_ptr<Catalog> catalog, std::unique_ptr<Store> store);

  const std::unique_ptr<Catalog> catalog_;
  const std::unique_ptr<Store> store_;
  const Uploads uploads_;
  Problems problems_;
  Grader grader_;
  GradingQueue grading_queue_;
};

}  // namespace assay

#endif  // SERVER_SERVICE_BACKEND_H_
