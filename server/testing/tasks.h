// Builds tasks for tests, and writes their parts as short texts.

#ifndef SERVER_TESTING_TASKS_H_
#define SERVER_TESTING_TASKS_H_

#include <string>
#include <vector>

#include "server/task/task.h"
#include "server/testing/fake_jury.h"

namespace assay {

// The problem "echo", with limits of 1 s and 64 MiB, a FakeJury, and a test "t1", "t2" and so on
// for each input. The hash of one of its stored files is that file's text.
Task MakeTask(const std::vector<std::string>& inputs);

// The jury of a task from MakeTask.
FakeJury& JuryOf(const Task& task);

// A program of one file, for a task from MakeTask.
Code MakeCode(const std::string& name, const std::string& text = "source");

// The bytes, or the error of reading them.
std::string TextOf(const Content& content);

// Verdicts as letters: Accepted, Partially accepted, Wrong answer, Time, Memory, Output, Runtime
// error, Compile error, and "-" for none.
std::string LetterOf(v1::Verdict verdict);
v1::Verdict VerdictOfLetter(char letter);

}  // namespace assay

#endif  // SERVER_TESTING_TASKS_H_
