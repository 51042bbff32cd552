/* Loops from a first course. One of them has a bug. */

int duplicates(const int *a, int n) {
  int found = 0;
  for (int i = 0; i < n; i++)
    for (int j = i + 1; j < n; j++)
      found += a[i] == a[j];
  return found;
}

int binary_search(const int *a, int n, int key) {
  int low = 0, high = n - 1;
  while (low <= high) {
    int middle = low + (high - low) / 2;
    if (a[middle] == key)
      return middle;
    if (a[middle] < key)
      low = middle + 1;
    else
      high = middle - 1;
  }
  return -1;
}

void prefix_sums(int *a, int n) {
  for (int i = 1; i < n; i++)
    a[i] += a[i - 1];
}

int squares[10];

void fill_squares(void) {
  for (int i = 0; i <= 10; i++)
    squares[i] = i * i;
}
