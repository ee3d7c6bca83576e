! Calls MPI through both of its modules: from thread 0, or with an argument from thread 1.
subroutine by_old_module()
  use mpi
  implicit none
  integer :: error
  call MPI_Barrier(MPI_COMM_SELF, error)
end subroutine

program levels
  use mpi_f08
  use omp_lib
  implicit none
  integer :: provided, ranks
  call MPI_Init_thread(MPI_THREAD_FUNNELED, provided)
  !$omp parallel num_threads(2)
  if (omp_get_thread_num() == command_argument_count()) then
    call by_old_module()
    call MPI_Comm_size(MPI_COMM_SELF, ranks)
  end if
  !$omp end parallel
  call MPI_Finalize()
end program
