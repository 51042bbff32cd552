// Dependences | deps
// Each row needs the one above it.
void rows(int n, double a[100][100]) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < 99; j++)
      a[i][j] = a[i - 1][j + 1] / 2;
}

// Try double *restrict to.
void copy(int n, double *to, double *from) {
  for (int i = 0; i < n; i++)
    to[i] = from[i];
}
