// same-races.test shows that these transformations lose nothing, and this that they happen.
// RUN: %ir -fno-vectorize -fno-unroll-loops %s | FileCheck %s --implicit-check-not='call void @__archer_{{read|write}}.local'

// The read behind is checked only where the one ahead never comes: two elements.
// CHECK-LABEL: @stencil(
// CHECK-DAG: call i64 @llvm.umin.i64(i64 %{{.*}}, i64 2)
// CHECK-DAG: call void @__archer_read.local(
// CHECK-DAG: call void @__archer_read.local(
// CHECK-DAG: call void @__archer_write.local(
void stencil(double *restrict to, const double *restrict from, long count) {
  for (long i = 0; i < count; i++)
    to[i] = from[i + 1] / from[i - 1];
}

struct point {
  double x, y, z;
};

// CHECK-LABEL: @fields(
// CHECK: call void @__archer_write.local(
void fields(struct point *points, long count) {
  for (long i = 0; i < count; i++)
    points[i].x += 1, points[i].y *= 2, points[i].z -= 3;
}

// A span is checked where it breaks, and where the loop ends.
// CHECK-LABEL: @conditional(
// CHECK-COUNT-2: call void @__archer_write.local(
void conditional(double *to, long count, long skipped) {
  for (long i = 0; i < count; i++)
    if (i % skipped)
      to[i] = 1;
}

// An acquire changes the thread's clock, so the check stays where it is.
// CHECK-LABEL: @synchronizes(
// CHECK: call void @__archer_write.local(ptr {{.*}}, i64 8, i64 1,
void synchronizes(double *to, long count, int *flag) {
  for (long i = 0; i < count; i++)
    to[i] = __atomic_load_n(flag, __ATOMIC_ACQUIRE);
}

// CHECK-LABEL: @only_locals(
double only_locals(long index) {
  double local[8] = {0};
  local[index] = 1;
  return local[3];
}
