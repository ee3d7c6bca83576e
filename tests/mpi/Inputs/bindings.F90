! The same calls through each of Fortran's bindings. With an argument it makes the mistakes that
! are marked BUG, which conflict with the calls that are marked CALL.
program bindings
#if defined(USE_MPI_F08)
  use mpi_f08
#elif defined(USE_MPI)
  use mpi
#endif
  implicit none
#if defined(USE_MPI_F08)
  type(MPI_Request) :: requests(2), shared
#else
  integer :: requests(2), shared
#endif
#if !defined(USE_MPI_F08) && !defined(USE_MPI)
  include 'mpif.h'
#endif
  integer, parameter :: n = 64
  integer :: halo(n), edge(n), sums(n)
  integer :: error, provided, done, i, seen
  logical :: faulty
  faulty = command_argument_count() > 0
  call MPI_Init_thread(MPI_THREAD_MULTIPLE, provided, error)
  seen = 0
  edge = 1
  sums = 1

  call MPI_Irecv(halo, n, MPI_INTEGER, 0, 0, MPI_COMM_SELF, requests(1), error) ! CALL
  call MPI_Isend(edge, n, MPI_INTEGER, 0, 0, MPI_COMM_SELF, requests(2), error)
  call MPI_Wait(requests(2), MPI_STATUS_IGNORE, error)
  edge(1) = 2
  if (faulty) seen = halo(n) ! BUG
  call MPI_Waitany(2, requests, done, MPI_STATUS_IGNORE, error)
  print *, seen + halo(1)

#if defined(USE_MPI_F08)
  ! Where sections need no copy, the elements between stay the program's.
  if (MPI_SUBARRAYS_SUPPORTED) then
    call MPI_Irecv(halo(1:n:2), n / 2, MPI_INTEGER, 0, 0, MPI_COMM_SELF, requests(1), error)
    halo(2:n:2) = 3
    call MPI_Send(edge, n / 2, MPI_INTEGER, 0, 0, MPI_COMM_SELF, error)
    call MPI_Wait(requests(1), MPI_STATUS_IGNORE, error)
  end if
#endif

  !$omp parallel num_threads(2)
  !$omp do schedule(static)
  do i = 1, n
    sums(i) = i ! BUG
  end do
  !$omp end do nowait
  if (.not. faulty) then
    !$omp barrier
  end if
  !$omp master
  call MPI_Allreduce(MPI_IN_PLACE, sums, n, MPI_INTEGER, MPI_SUM, MPI_COMM_SELF, error) ! CALL
  !$omp end master
  !$omp end parallel

  !$omp parallel num_threads(2) private(error) if (faulty)
  call MPI_Isend(edge, n, MPI_INTEGER, MPI_PROC_NULL, 0, MPI_COMM_SELF, shared, error) ! BUG
  !$omp end parallel
  call MPI_Wait(shared, MPI_STATUS_IGNORE, error)
  call MPI_Finalize(error)
end program
