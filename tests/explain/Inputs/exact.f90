! Each subroutine has a race that an exact edit cures. The output does not depend on the team.
module kernels
  implicit none
  integer, parameter :: n = 64
contains
  subroutine smooth(u, r)
    real(8) :: u(0:n + 1, n), r(n, n), flux
    integer :: j, k
    ! CHECK: data race on `flux`
    ! CHECK: | flux = u(j - 1, k) &
    ! CHECK-NEXT: |   + u(j + 1, k)
    ! CHECK: cure: add `PRIVATE(flux)` to the `PARALLEL` at line [[@LINE+1]]
    !$OMP PARALLEL
    !$OMP DO
    do k = 1, n
      do j = 1, n
        flux = u(j - 1, k) &
          + u(j + 1, k)
        r(j, k) = r(j, k) - flux
      end do
    end do
    !$OMP DO
    do k = 1, n
      flux = r(1, k)
      r(2, k) = flux * flux
    end do
    !$OMP END PARALLEL
  end subroutine

  subroutine norm(r, total)
    real(8) :: r(n, n), total
    integer :: k
    ! CHECK: data race on `total`
    ! CHECK: cure: add `reduction(+: total)` to the `parallel do` at line [[@LINE+1]]
    !$omp parallel do schedule(static) &
    !$omp   default(shared) shared(r, total)                                                               if(n > 1) ! Long.
    do k = 1, n
      total = total + r(2, k)
    end do
  end subroutine

  subroutine early(r)
    real(8) :: r(n, n)
    integer :: k
    ! CHECK: | allocate (r(n, n), &
    ! CHECK: cure: remove the `nowait` at line [[@LINE+6]]
    !$omp parallel
    !$omp do
    do k = 1, n
      r(3, k) = k
    end do
    !$omp end do nowait
    !$omp do
    do k = 1, n
      r(4, k) = r(3, n + 1 - k)
    end do
    !$omp end parallel
  end subroutine

  ! An optimized store to `cell` gets the line of the update of `mass`, which is private.
  subroutine weigh(r, mass)
    real(8) :: r(n, n), mass, cell
    integer :: j, k
    ! CHECK: data race on `cell`
    ! CHECK: cure: add `private(cell)`
    !$omp parallel do reduction(+: mass)
    do k = 1, n
      do j = 1, n
        cell = 2 * r(j, k)
        mass = mass + cell
      end do
    end do
  end subroutine
end module

program exact
  use kernels
  real(8), allocatable :: u(:, :), r(:, :)
  real(8) :: total
  allocate (r(n, n), &
            u(0:n + 1, n))
  u = 1
  r = 0
  total = 0
  call smooth(u, r)
  call norm(r, total)
  call early(r)
  call weigh(r, total)
  print *, total, sum(r)
end program
