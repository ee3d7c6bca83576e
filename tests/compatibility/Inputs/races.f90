! The files in 1.0.0 describe this text: an edit would change their fingerprints.
module state
  integer(8) :: turn = 0
  real(8) :: total = 0, cells(64) = 0
contains
  subroutine wait_for_turn()
    use omp_lib
    integer(8) :: seen
    do
      !$omp atomic read
      seen = turn
      if (seen == omp_get_thread_num()) exit
    end do
  end subroutine
end module

program races
  use state
  integer :: i
  !$omp parallel num_threads(2) private(i)
  call wait_for_turn()
  total = total + 1
  !$omp do schedule(static)
  do i = 1, 62
    cells(i) = cells(i + 1) + 1
  end do
  !$omp end do nowait
  !$omp atomic
  turn = turn + 1_8
  !$omp end parallel
end program
