// A plugin as the programs of a Kattis package. Each function is the whole of a main().

#ifndef SOLVERS_SDK_KATTIS_H_
#define SOLVERS_SDK_KATTIS_H_

namespace assay::sdk::internal {

int RunInputValidator(int count, char** arguments);
int RunOutputValidator(int count, char** arguments);
int RunSolution(int count, char** arguments);

}  // namespace assay::sdk::internal

#endif  // SOLVERS_SDK_KATTIS_H_
