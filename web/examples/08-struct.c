// A bound in a struct | summary
struct vector {
  int length;
  double *items;
};

// Try int for both doubles. A store
// may then change the length.
void scale(struct vector *v, double factor) {
  for (int i = 0; i < v->length; i++)
    v->items[i] *= factor;
}
