-- A small site's own database, with three submissions that wait for their verdicts.
CREATE TABLE problems (id INTEGER PRIMARY KEY, time_ms INTEGER, memory_mib INTEGER);
CREATE TABLE tests (problem INTEGER, number INTEGER, input TEXT, answer TEXT, is_sample INTEGER);
CREATE TABLE submissions (
  id INTEGER PRIMARY KEY, problem INTEGER, student TEXT, language TEXT, source TEXT, result TEXT);
CREATE TABLE assay (cursor TEXT);

INSERT INTO assay VALUES ('');
INSERT INTO problems VALUES (1, 1500, 128);
INSERT INTO tests VALUES (1, 1, '1 2', '3', 1), (1, 2, '-5 2', '-3', 0);
INSERT INTO submissions VALUES
  (0, 1, 'student-1', 'no-such-language', 'begin end.', NULL),
  (1, 1, 'student-1', 'python', 'print(sum(map(int, input().split())))', NULL),
  (2, 1, 'student-2', 'python', 'print(abs(sum(map(int, input().split()))))', NULL);
