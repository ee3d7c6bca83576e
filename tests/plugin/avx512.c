// These need no processor that runs them: each lane is an access under its bit of the mask.
// REQUIRES: x86-64
// RUN: %ir -mavx512f %s | FileCheck %s
#ifdef __AVX512F__
#include <immintrin.h>

// CHECK-LABEL: @scatter(
// CHECK-COUNT-8: call void @__archer_write.local(ptr {{.*}}, i64 8, i64 1, i64 8)
// CHECK-NOT: @__archer_write
void scatter(double *base, __mmask8 mask, __m512i indices, __m512d values) {
  _mm512_mask_i64scatter_pd(base, mask, indices, values, 8);
}

// CHECK-LABEL: @gather(
// CHECK-COUNT-16: call void @__archer_read.local(ptr {{.*}}, i64 4, i64 1, i64 4)
// CHECK-NOT: @__archer_read
__m512 gather(const float *base, __mmask16 mask, __m512i indices, __m512 others) {
  return _mm512_mask_i32gather_ps(others, mask, indices, base, 4);
}

// CHECK-LABEL: @compress(
// CHECK: call void @__archer_write.local(ptr %0, i64 8, i64 %{{.*}}, i64 8)
// CHECK-NOT: @__archer_write
void compress(double *to, __mmask8 mask, __m512d values) {
  _mm512_mask_compressstoreu_pd(to, mask, values);
}

// CHECK-LABEL: @narrow(
// CHECK-COUNT-8: call void @__archer_write.local(ptr {{.*}}, i64 2, i64 1, i64 2)
void narrow(short *to, __mmask8 mask, __m512i values) {
  _mm512_mask_cvtepi64_storeu_epi16(to, mask, values);
}
#endif
