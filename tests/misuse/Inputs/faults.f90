! With an argument, has the fault that it names.
program faults
  use omp_lib
  implicit none
  character(len=16) :: fault
  integer(omp_lock_kind) :: lock
  real :: total
  call get_command_argument(1, fault)
  if (fault == 'before_openmp') call smooth(total)
  call omp_init_lock(lock)
  total = 0
  !$omp parallel num_threads(2) reduction(+:total)
  if (omp_get_thread_num() == 1) then
    call omp_set_lock(lock)
    if (fault == 'big_array') call smooth(total)
    call omp_unset_lock(lock)
    if (fault == 'unset_twice') call omp_unset_lock(lock)
  end if
  !$omp end parallel
  call omp_destroy_lock(lock)
contains
  subroutine smooth(total)
    real, intent(out) :: total
    real :: grid(2000, 2000)
    call random_number(grid)
    total = sum(grid)
  end subroutine
end program
