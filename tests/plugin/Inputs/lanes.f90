subroutine correct(a, b, k)
  real :: a(108), b(108), w(2), x
  !$omp simd safelen(4)
  do i = 1, 100
    a(i + 4 * k) = a(i) + 1
  end do
  !$omp simd private(w, x)
  do i = 1, 100
    w(k) = b(i)
    x = w(k)
    a(i) = a(i + k) + x
  end do
end

subroutine private_on_heap(a, k)
  real :: a(108)
  real, allocatable :: h(:)
  allocate(h(2))
  !$omp simd private(h)
  do i = 1, 100
    h(k) = a(i)
    a(i) = h(k) + 1
  end do
end

subroutine wrong(a, k)
  real :: a(108)
  !$omp simd
  do i = 1, 100
    ! CHECK: race between SIMD lanes
    ! CHECK: lanes.f90:[[@LINE+1]]
    a(i + k) = a(i) + 1
  end do
end

program lanes
  real, save :: a(108) = 1, b(108) = 2
  k = 1 + command_argument_count()
  !$omp parallel num_threads(2)
  !$omp single
  call correct(a, b, k)
  call private_on_heap(a, k)
  call wrong(a, k)
  !$omp end single
  !$omp end parallel
  print *, a(100)
end
! CHECK: found 1 problem
