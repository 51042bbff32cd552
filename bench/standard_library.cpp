// An input of the benchmark: it makes clang emit loops of the C++ standard library.
#include <algorithm>
#include <bitset>
#include <map>
#include <numeric>
#include <random>
#include <string>
#include <unordered_map>
#include <valarray>
#include <vector>

template class std::vector<std::vector<short>>;
template class std::bitset<1000>;

double sample(std::vector<double> &values, unsigned seed) {
  std::mt19937 generator(seed);
  std::shuffle(values.begin(), values.end(), generator);
  std::nth_element(values.begin(), values.begin() + values.size() / 2, values.end());
  std::adjacent_difference(values.begin(), values.end(), values.begin());
  std::valarray<double> array(values.data(), values.size());
  return (array * array.cshift(1)).sum();
}

std::map<std::string, int> count_words(std::vector<std::string> &words) {
  std::unordered_map<std::string, int> counts;
  std::sort(words.begin(), words.end());
  for (const std::string &word : words)
    counts[word]++;
  return {counts.begin(), counts.end()};
}
