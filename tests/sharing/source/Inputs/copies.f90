module settings
  implicit none
  type counter
    integer :: step = 1
  contains
    procedure :: next
  end type
contains
  integer function next(self, value)
    class(counter), intent(in) :: self
    integer, intent(out) :: value
    value = self%step
    next = 0
  end function

  integer function fetch(value)
    integer, intent(out) :: value
    value = 1
    fetch = 0
  end function
end module

subroutine faulty(n, a, total)
  implicit none
  integer :: n, i, j
  real(8) :: a(n, n), total, limit, factor, largest
  limit = 1
  factor = 2
  largest = 0
  ! CHECK-DAG: ] read of an uninitialized private copy on `limit` (1 report)
  !$omp parallel do private(limit)
  do j = 1, n
    do i = 1, n
      a(i, j) = limit
    end do
  end do
  ! CHECK-DAG: ] read of an uninitialized private copy on `factor` (1 report)
  !$omp parallel do default(private) shared(a, n)
  do j = 1, n
    a(1, j) = factor
  end do
  ! CHECK-DAG: warning: value of a private copy thrown away on `total` (1 report)
  !$omp parallel do firstprivate(total)
  do j = 1, n
    total = total + j
  end do
  ! CHECK-DAG: warning: reduction that does not fit its updates on `largest` (1 report)
  !$omp parallel do reduction(+: largest)
  do j = 1, n
    largest = max(largest, real(j, 8))
  end do
  ! CHECK-DAG: warning: worksharing loop outside any team (1 report)
  !$omp do
  do j = 1, n
    a(2, j) = largest
  end do
end subroutine

program main
  use settings
  implicit none
  integer, parameter :: n = 8
  real(8), target :: a(n, n)
  real(8), pointer :: column(:), fresh(:)
  real(8) :: total, x
  integer :: i, k, first, second, status, sum_of, done
  character(20) :: line
  type(counter) :: source
  total = 0
  call faulty(n, a, total)
  call reset
  !$omp parallel do private(column, fresh, x, k, first, second, status, line, done) reduction(+: sum_of)
  do i = 1, n
    column => a(:, i)
    allocate(fresh(n))
    done = source%next(first) + fetch(second)
    write(line, *, iostat=status) i
    read(line, *) x
    fresh = [(real(k, kind(x)), k = 1, n)]
    column = fresh + x + first + second + status + done
    deallocate(fresh)
    sum_of = sum_of + i
  end do
  print *, sum_of
contains
  subroutine reset
    sum_of = 0
  end subroutine
end program
