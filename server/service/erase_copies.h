#ifndef SERVER_SERVICE_ERASE_COPIES_H_
#define SERVER_SERVICE_ERASE_COPIES_H_

#include "server/db/storage.h"

namespace assay {

// If any process has deleted or pruned submissions since the last time, removes what this data
// folder may still have of them: contestants' programs in the cache, and SQLite's log. What is in
// use is left for a later call.
//
// It removes all programs, and not only theirs. They are quick to compile again, and a list of
// whose they were would itself have to be erased.
void EraseCopies(Storage& storage);

}  // namespace assay

#endif  // SERVER_SERVICE_ERASE_COPIES_H_
