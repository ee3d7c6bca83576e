subroutine kernel(n, a, total, top)
  integer :: n, i
  real :: a(n), total, top, gap, carried
  ! CHECK: [[@LINE+4]] carried: read written read-first
  ! CHECK-NEXT: [[@LINE+3]] gap: read written{{$}}
  ! CHECK-NEXT: [[@LINE+2]] top: {{.*}} read-after max
  ! CHECK-NEXT: [[@LINE+1]] total: {{.*}} read-after sum
  !$omp parallel do
  do i = 1, n
    gap = a(i) - carried
    carried = a(i)
    total = total + gap
    top = max(top, gap)
  end do
  ! CHECK: [[@LINE+3]] gap: written
  !$omp parallel
  !$omp single
  !$omp task shared(gap)
  gap = 1
  !$omp end task
  !$omp end single
  !$omp end parallel
end subroutine
