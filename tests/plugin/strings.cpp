// The standard library holds the methods that change a std::string, so their calls are checked.
// RUN: for level in 0 2; do %wrapperxx -O$level %s -o %t && %checked %t && \
// RUN:   %exits 66 env WITHOUT=critical %archer run -- %t 2>%t.report && \
// RUN:   FileCheck %s <%t.report || exit 1; done
#include "control.h"
#include "schedule.h"
#include <string>

int main() {
  std::string log, label = "a text that is too long to lie in the object";
  log.reserve(1000);
  size_t found = 0;
#pragma omp parallel num_threads(2) reduction(+ : found)
  {
    wait_for_turn();
    found += label.find("long") + label[2] + label.substr(3).size() + (label + "!").size();
    if (without("critical")) {
      // CHECK: data race on `log`
      // CHECK: strings.cpp:[[@LINE+2]]
      // CHECK: cure: fill one container for each thread
      log += "done";
    } else {
#pragma omp critical
      log += "done";
    }
    end_turn();
  }
  return !found || log.size() != 8;
}
// CHECK: found 1 data race
