program crashes
  implicit none
  integer, pointer, volatile :: nowhere => null()
  character(8) :: how
  external :: leave
  call get_command_argument(1, how)
  if (how == 'handled') call signal(11, leave)
  !$omp parallel num_threads(2)
  !$omp single
  if (how == 'inside' .or. how == 'handled') nowhere = 1
  !$omp end single
  !$omp end parallel
  if (how == 'abort') call abort()
end program

subroutine leave()
  interface
    subroutine exit_at_once(status) bind(c, name='_exit')
      use iso_c_binding
      integer(c_int), value :: status
    end subroutine
  end interface
  call exit_at_once(7)
end subroutine
