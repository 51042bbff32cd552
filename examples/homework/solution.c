void clear(int *array, int size) {
  while (size > 0)
    array[--size] = 0;
}
