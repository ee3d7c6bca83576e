// std::regex fills libstdc++'s table for ctype<char>::narrow with no lock, harmlessly.
// RUN: %cxx %s -o %t && %checked %t
// RUN: %exits 66 %check WITHOUT=private %t 2>&1 | FileCheck %s
#include "control.h"
#include "schedule.h"
#include <locale>

char shared;

int main() {
  const auto &facet = std::use_facet<std::ctype<char>>(std::locale::classic());
#pragma omp parallel num_threads(2)
  {
    wait_for_turn();
    char own = facet.widen(facet.narrow('a', '?'));
    if (without("private"))
      shared = own; // CHECK: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
    end_turn();
  }
}
