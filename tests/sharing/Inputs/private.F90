! Each variable of the first loop is read unset if CLAUSE is `private`. The second is correct.
module state
  implicit none
  real(8) :: of_module
  type point
    integer :: id
    real(8) :: x
  end type
  type defaulted
    integer :: count = 0
    real(8), allocatable :: values(:)
  end type
contains
  subroutine add(to, amount)
    real(8), intent(inout) :: to
    integer, intent(in) :: amount
    to = to + amount
  end subroutine
  subroutine fill(values)
    real(8), intent(out) :: values(:)
    values = 1
  end subroutine
  real(8) function second(values)
    real(8), intent(in) :: values(:)
    second = values(2)
  end function
end module

subroutine unset(n, out)
  use state
  implicit none
  integer :: n, i, amount
  real(8) :: out(n), fixed(4), automatic(n), assumed(3)
  real(8), allocatable :: allocated(:)
  logical :: flag
  complex(8) :: phase
  type(point) :: origin
  allocate(allocated(n))
  allocated = 1; fixed = 1; automatic = 1; assumed = 1
  amount = 1; flag = .true.; phase = 1; origin%x = 1; of_module = 1
  !$omp parallel do CLAUSE(amount, fixed, automatic, assumed, allocated, flag, phase, origin, of_module)
  do i = 1, n
    origin%id = i
    out(i) = fixed(2) + automatic(i) + allocated(i) + real(phase) + origin%x + of_module
    if (flag) out(i) = out(i) + second(assumed)
    call add(out(i), amount)
  end do
end subroutine

subroutine set_first(n, out)
  use state
  implicit none
  integer :: n, i, number
  real(8) :: out(n)
  real(8), target :: work(3)
  real(8), pointer :: view(:), made(:)
  real(8), allocatable :: scratch(:), given(:)
  character(8) :: text
  allocate(given(n))
  !$omp parallel do private(view, made, scratch, given, work, text, number)
  do i = 1, n
    write(text, '(i0)') i
    read(text, *) number
    view => work(2:2)
    allocate(made(2), scratch(2))
    call fill(work)
    call fill(given)
    made = 1
    scratch = made
    out(i) = number + view(1) + scratch(1) + given(i)
    deallocate(made, scratch)
  end do
end subroutine

subroutine tables(slots)
  use omp_lib
  integer :: slots, me
  real(8), allocatable :: partial(:)
  real(8) :: seen(4)
  allocate(partial(slots))
  partial = 0
  !$omp parallel private(me) num_threads(4)
  me = omp_get_thread_num() + 1
  seen(me) = partial(me)
  !$omp end parallel
  print *, seen(1)
end subroutine

program main
  real(8) :: out(16)
  call unset(16, out)
  call set_first(16, out)
  call tables(SLOTS)
end program
