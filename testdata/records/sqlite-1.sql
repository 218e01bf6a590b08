-- One graded output, under the first schema.
PRAGMA user_version = 1;
CREATE TABLE submissions (
  id INTEGER PRIMARY KEY,
  problem TEXT NOT NULL,
  verdict INTEGER NOT NULL,
  create_time_us INTEGER NOT NULL,
  contestant TEXT,
  request_id TEXT,
  request_fingerprint TEXT,
  reference_ns INTEGER,
  check_ns INTEGER,
  record BLOB NOT NULL  -- An assay.v1.Submission without name and payload.
) STRICT;
CREATE TABLE payloads (
  submission_id INTEGER PRIMARY KEY,
  payload BLOB NOT NULL  -- An assay.v1.Payload.
) STRICT;
CREATE INDEX by_verdict ON submissions (verdict, create_time_us);
CREATE INDEX by_problem ON submissions (problem, verdict, create_time_us);
CREATE INDEX by_contestant ON submissions (contestant, verdict, create_time_us)
  WHERE contestant IS NOT NULL;
CREATE UNIQUE INDEX by_request ON submissions (request_id) WHERE request_id IS NOT NULL;
INSERT INTO submissions (problem, verdict, create_time_us, record)
  VALUES ('boj-2480', 1, 0, x'1208626f6a2d3234383038034001');
INSERT INTO payloads VALUES (1, x'0a0d0a0533203320361a0431333030');
