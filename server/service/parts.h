#ifndef SERVER_SERVICE_PARTS_H_
#define SERVER_SERVICE_PARTS_H_

#include <cstdint>

#include "server/catalog/catalog.h"
#include "server/catalog/catalog_editor.h"
#include "server/catalog/revisions.h"
#include "server/languages/toolchains.h"
#include "server/log/log.h"
#include "server/metrics/metrics.h"
#include "server/queue/job_queue.h"
#include "server/records/records.h"
#include "server/records/uploads.h"
#include "server/service/change_feed.h"
#include "server/service/job_calls.h"
#include "server/service/job_watchers.h"

namespace assay {

// What the services work with. Backend owns all of it.
struct ServiceParts {
  Storage& storage;
  Catalog& catalog;
  CatalogEditor& editor;
  Revisions& revisions;
  Records& records;
  const Uploads& uploads;
  JobQueue& queue;
  JobWatchers& watchers;
  ChangeFeed& feed;
  JobCalls& jobs;
  HostTools host;
  Metrics& metrics;
  Log& log;
  // For work that goes on when its caller has left.
  StopToken shutdown;
  // Whether what this host cannot compile or run, no worker can.
  bool judges_alone = true;
  int64_t max_upload_bytes = 0;
};

}  // namespace assay

#endif  // SERVER_SERVICE_PARTS_H_
