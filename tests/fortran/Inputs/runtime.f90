! Correct only if one OpenMP runtime serves every call. Built with -fdefault-integer-8.
program runtime
  use omp_lib
  implicit none
  integer :: visits(8) = 0, i, team, chunk
  integer(omp_sched_kind) :: schedule
  integer(omp_allocator_handle_kind) :: allocator

  call omp_set_num_threads(3)
  !$omp parallel
  !$omp single
  team = omp_get_team_size(1)
  !$omp end single
  !$omp end parallel
  if (team /= 3) error stop 'the team size was not set'

  call omp_set_schedule(omp_sched_guided, 7)
  call omp_get_schedule(schedule, chunk)
  if (schedule /= omp_sched_guided .or. chunk /= 7) error stop 'the schedule was not set'

  !$omp target teams distribute parallel do num_teams(4) map(visits)
  do i = 1, 8
    visits(i) = visits(i) + 1
  end do
  if (any(visits /= 1)) error stop 'iterations were repeated'

  allocator = omp_init_allocator(omp_default_mem_space, 0_4, [omp_alloctrait ::])
  call omp_set_default_allocator(allocator)
  if (omp_get_default_allocator() /= allocator) error stop 'the allocator was not set'
  call omp_set_default_allocator(omp_default_mem_alloc)
  call omp_destroy_allocator(allocator)
end program
