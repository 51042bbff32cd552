// Mistakes in loops | lint
int table[10];

void fill(void) {
  for (int i = 0; i <= 10; i++)
    table[i] = i;
}

void backwards(unsigned n, int *a) {
  for (unsigned i = n - 1; i >= 0; i--)
    a[i] = 0;
}
