// Totals and complexity | cost
void bubble_sort(int n, int *a) {
  for (int i = 0; i < n - 1; i++)
    for (int j = 0; j < n - 1 - i; j++)
      if (a[j] > a[j + 1]) {
        int t = a[j];
        a[j] = a[j + 1];
        a[j + 1] = t;
      }
}

int halvings(int n) {
  int steps = 0;
  for (int i = 0; i < n; i++)
    for (int k = n; k > 1; k /= 2)
      steps++;
  return steps;
}
