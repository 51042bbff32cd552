// Tiled matrix product | deps
void multiply(int n, double c[restrict 512][512], double a[restrict 512][512],
              double b[restrict 512][512]) {
  if (n > 512)
    return;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      c[i][j] = 0;
  for (int tile = 0; tile < n; tile += 32) {
    int end = tile + 32 < n ? tile + 32 : n;
    for (int i = 0; i < n; i++) {
      for (int k = tile; k < end; k++) {
        double factor = a[i][k];
        for (int j = 0; j < n; j++)
          c[i][j] += factor * b[k][j];
      }
    }
  }
}
