// A counter that wraps | plot
// c has to wrap before it can be 44.
void visit(int *seen) {
  for (unsigned char c = 100; c != 44; c += 10)
    seen[c] = 1;
}
