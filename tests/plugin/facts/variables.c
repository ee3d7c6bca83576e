// How each construct uses each variable. Optimization must not change the table.
// RUN: %describe -O0 %s -o %t.o && %facts %t.o | FileCheck %s --match-full-lines
// RUN: %describe -O2 %s -o %t.o && %facts %t.o | FileCheck %s --match-full-lines
void keep(long *address);
long compute(long value);
static long hidden, plain;
long exported;

static long peek(void) {
  return hidden;
}
static void set(long *target, long value) {
  *target = value;
}

long first_writes(int n, long *out) {
  long always, branches, sometimes = 0, last, by_callee, reused;
  // CHECK: [[@LINE+7]] always: read written
  // CHECK-NEXT: [[@LINE+6]] branches: read written
  // CHECK-NEXT: [[@LINE+5]] by_callee: read written
  // CHECK-NEXT: [[@LINE+4]] last: written read-after
  // CHECK: [[@LINE+3]] reused: read written
  // CHECK-NEXT: [[@LINE+2]] sometimes: read written read-first left-unwritten read-after
  // CHECK-NOT: [[@LINE+1]] sometimes: {{.*}}
#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < n; i++) {
    last = reused = always = i;
    if (i % 2)
      branches = sometimes = 1;
    else
      branches = 2;
    set(&by_callee, i);
    out[i] = always + branches + sometimes + by_callee + reused;
  }
  reused = 1;
  return last + reused;
}

void other_names(int n) {
  long before, after, bound = n;
  keep(&before);
  // CHECK: [[@LINE+6]] after: read written read-after
  // CHECK-NEXT: [[@LINE+5]] before: read written aliased
  // CHECK-NEXT: [[@LINE+4]] bound: written in-head
  // CHECK-NEXT: [[@LINE+3]] hidden: written read-after aliased
  // CHECK: [[@LINE+7]] exported: written read-after
  // CHECK-NEXT: [[@LINE+6]] plain: read written read-after
#pragma omp parallel for
  for (int i = 0; i < bound; i++) {
    before = after = hidden = bound = n;
    compute(before + after + peek());
  }
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    plain = i;
    exported = plain;
  }
  keep(&after);
}

#define MAX(a, b) ((a) > (b) ? (a) : (b))

void accumulations(int n, const int *whole, const double *real, const unsigned *natural) {
  long sum = 0, mixed = 1, rounded = 1, seen = 0, flipped = 0;
  int most = 0, least = 0, unlike = 0, moved = 0, k = 0;
  double dot = 0;
  // CHECK: [[@LINE+10]] dot: {{.*}} sum
  // CHECK-NEXT: [[@LINE+9]] flipped: read written read-first
  // CHECK: [[@LINE+8]] least: {{.*}} min
  // CHECK-NEXT: [[@LINE+7]] mixed: read written read-first
  // CHECK-NEXT: [[@LINE+6]] most: {{.*}} max
  // CHECK-NEXT: [[@LINE+5]] moved: read written read-first left-unwritten
  // CHECK: [[@LINE+4]] rounded: read written read-first
  // CHECK-NEXT: [[@LINE+3]] seen: read written read-first
  // CHECK-NEXT: [[@LINE+2]] sum: {{.*}} sum
  // CHECK-NEXT: [[@LINE+1]] unlike: read written read-first left-unwritten
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    dot += real[i] * real[i];
    sum = whole[i] + sum - 1;
    sum++;
    most = MAX(most, whole[i]);
    if (whole[i] < least)
      least = whole[i];
    flipped = whole[i] - flipped;
    mixed *= 2;
    mixed += 1;
    rounded *= real[i]; // NOLINT(bugprone-narrowing-conversions)
    compute(seen++);
    if (natural[i] > unlike)
      unlike = natural[i]; // NOLINT(bugprone-narrowing-conversions)
    if (whole[k++] > moved)
      moved = whole[k];
  }
}

void regions_and_tasks(long *out) {
  long own, message, result, input = 1;
  // CHECK: [[@LINE+3]] message: read written read-first
  // CHECK: [[@LINE+2]] own: read written
  // CHECK-NEXT: [[@LINE+1]] result: written {{.*}}in-nested
#pragma omp parallel
  {
    own = compute(0);
    message = 0;
#pragma omp single
    message = 1;
    out[own] = message;
    // CHECK: [[@LINE+2]] input: read read-first {{.*}}
    // CHECK-NEXT: [[@LINE+1]] result: written
#pragma omp task
    result = input;
  }
}

#define RECORD(i) (prefix[i] = plain)

void accesses(long *prefix) {
  // CHECK: [[@LINE+2]] load at 3 plain
  // CHECK-NEXT: [[@LINE+1]] store at 3 prefix
  RECORD(0);
}
