// A triangular nest | summary
// Edit this code. The answers follow as you type.
int close_pairs(int n, int *a) {
  int pairs = 0;
  for (int i = 0; i < n; i++)
    for (int j = i + 1; j < n; j++)
      if (a[j] - a[i] < 10)
        pairs++;
  return pairs;
}
