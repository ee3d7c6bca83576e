program gamma_table
  real(8) :: table(1000)
  integer :: i
  !$omp parallel do
  do i = 1, size(table)
    table(i) = log_gamma(dble(i))
  end do
  print *, table(5)
end program
