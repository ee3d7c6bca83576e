subroutine fill(a, n)
  use omp_lib
  integer :: n, a(n), parts, id, chunk
  parts = omp_get_max_threads()
  ! CHECK-DAG: warning: work split for more threads than the team got on `parts` (1 report)
  chunk = n / parts
  !$omp parallel private(id)
  id = omp_get_thread_num()
  a(id * chunk + 1:(id + 1) * chunk) = 1
  !$omp end parallel
end

program main
  integer :: a(8, 2), i, total
  real :: most, last
  !$omp parallel do
  do i = 1, 2
    call fill(a(:, i), 8)
  end do
  ! CHECK-DAG: reduction into an uninitialized variable on `total` (1 report)
  ! CHECK-DAG: cure: Initialize the variable before the construct
  !$omp parallel do reduction(+: total)
  do i = 1, 8
    total = total + i
  end do
  most = 0
  ! CHECK-DAG: cure: write `reduction(max: most)`
  ! CHECK-DAG: does not fit its updates on `most` (1 report)
  ! CHECK-DAG: thrown away on `last` (1 report)
  !$omp parallel do reduction(+: most) private(last)
  do i = 1, 8
    last = i
    if (last > most) most = last
  end do
  print *, total, most, last
end
! CHECK: coverage: 3 of 4 parallel regions checked
