void clear(int *a, int n) {
  for (int i = 0; i < n; i++)
    a[i] = 0;
}

void every_third(int *a, int n) {
  for (int i = 1; i < n; i += 3)
    a[i] = 0;
}

int odd_numbers(int n) {
  int s = 0;
  for (int i = 0; i < n; i++)
    s += 2 * i + 1;
  return s;
}
