// Why is there no count? | why
#include <stdio.h>

// Try unsigned long for i, or unsigned for n.
void show(unsigned long n) {
  for (unsigned i = 0; i < n; i++)
    printf("%u\n", i);
}
