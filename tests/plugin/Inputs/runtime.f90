! flang assigns to an allocatable array by a call of its runtime.
program assign
  use turns
  real(8), allocatable :: work(:), columns(:, :)
  integer :: i
  allocate(work(50), columns(50, 2))
  columns = 1
  !$omp parallel do num_threads(2)
  do i = 1, 2
    call begin_turn()
    ! CHECK: data race on `work`
    ! CHECK-NEXT: runtime.f90:[[@LINE+1]] in main program
    work = columns(:, i)
    call end_turn()
  end do
  print *, work(1)
end
