// Induction variables | summary
// s has no fixed step, but its steps do.
int squares(int n, int *a) {
  int s = 0, power = 1;
  for (int i = 0; i < n; i++) {
    a[2 * i + 1] = s + power;
    s += 2 * i + 1;
    power *= 2;
  }
  return s;
}
