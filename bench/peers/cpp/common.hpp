// What the models for SystemC and ns-3 share: the command line, random numbers and statistics.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <limits>
#include <random>
#include <string>
#include <vector>

constexpr double arrival_gap = 1 / 0.9;
constexpr std::uint32_t jobs_per_node = 4;
constexpr double period = 2.4;

// Both simulators count time in integers. A unit has 10^9 of them, as in Triad.
constexpr double ticks_per_unit = 1e9;

constexpr std::int64_t ticks(double time) {
  return static_cast<std::int64_t>(time * ticks_per_unit);
}

class Random {
 public:
  double exponential(double mean) { return mean * std::exponential_distribution<>()(engine); }
  double hop_delay() { return 0.1 + exponential(0.9); }
  std::uint32_t node(std::uint32_t n) {
    return std::uniform_int_distribution<std::uint32_t>(0, n - 1)(engine);
  }

 private:
  std::mt19937_64 engine{1};
};

// Prints the answer and leaves, so that no time goes on taking the model apart.
[[noreturn]] inline void finish(double answer) {
  std::printf("answer %.17g\n", answer);
  std::fflush(stdout);
  std::_Exit(0);
}

// The customers of mm1, and the statistics of their stays. Times are in ticks.
class Customers {
 public:
  // Tells whether a service starts.
  bool arrive(std::int64_t now) {
    arrivals.push_back(now);
    return arrivals.size() == 1;
  }

  // Tells whether a service starts.
  bool depart(std::int64_t now) {
    const double stay = static_cast<double>(now - arrivals.front()) / ticks_per_unit;
    arrivals.pop_front();
    count += 1;
    sum += stay;
    squares += stay * stay;
    min = std::min(min, stay);
    max = std::max(max, stay);
    return !arrivals.empty();
  }

  [[noreturn]] void report() const {
    std::printf("%.0f customers, squares %g, min %g, max %g\n", count, squares, min, max);
    finish(sum);
  }

 private:
  std::deque<std::int64_t> arrivals;
  double count = 0, sum = 0, squares = 0, min = std::numeric_limits<double>::max(), max = 0;
};

using Sized = void(std::uint32_t n, double until);

// Runs the workload that the command line names.
inline int run_workload(const std::vector<std::string>& words, void mm1(double until), Sized phold,
                        Sized star) {
  if (words.size() == 2 && words[0] == "mm1") {
    mm1(std::stod(words[1]));
  } else if (words.size() == 3 && (words[0] == "phold" || words[0] == "star")) {
    const auto n = static_cast<std::uint32_t>(std::stoul(words[1]));
    (words[0] == "phold" ? phold : star)(n, std::stod(words[2]));
  }
  std::fputs("arguments: mm1 UNTIL | phold N UNTIL | star N UNTIL\n", stderr);
  return 2;
}
