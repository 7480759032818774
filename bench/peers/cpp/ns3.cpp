// The workloads for ns-3: plain functions on its core scheduler, with no network stack.
#include <ns3/object-factory.h>
#include <ns3/simulator.h>

#include "common.hpp"

namespace {

using ns3::Simulator;

Random draws;
Customers customers;
std::uint32_t nodes = 0;
std::uint64_t count = 0;

// Seconds() would convert through 128-bit fixed point.
ns3::Time delay(double time) { return ns3::Time(ticks(time)); }

// The first events are scheduled by an event, since ns-3 records every Time made before Run().
void simulate(void start(), double until) {
  Simulator::SetScheduler(ns3::ObjectFactory("ns3::PriorityQueueScheduler"));
  Simulator::ScheduleNow(start);
  Simulator::Stop(delay(until));
  Simulator::Run();
}

void depart() {
  if (customers.depart(Simulator::Now().GetTimeStep())) {
    Simulator::Schedule(delay(draws.exponential(1)), depart);
  }
}

void arrive() {
  Simulator::Schedule(delay(draws.exponential(arrival_gap)), arrive);
  if (customers.arrive(Simulator::Now().GetTimeStep())) {
    Simulator::Schedule(delay(draws.exponential(1)), depart);
  }
}

void mm1(double until) {
  simulate(arrive, until);
  customers.report();
}

void hop(std::uint32_t /* node */) {
  ++count;
  Simulator::Schedule(delay(draws.hop_delay()), hop, draws.node(nodes));
}

void start_jobs() {
  for (std::uint32_t job = 0; job < nodes * jobs_per_node; ++job) {
    Simulator::Schedule(delay(draws.hop_delay()), hop, job / jobs_per_node);
  }
}

void repeat(std::uint32_t node) {
  ++count;
  Simulator::Schedule(delay(period), repeat, node);
}

void start_generators() {
  for (std::uint32_t node = 0; node < nodes; ++node) Simulator::ScheduleNow(repeat, node);
}

template <void start()>
void count_events(std::uint32_t n, double until) {
  nodes = n;
  simulate(start, until);
  finish(static_cast<double>(count));
}

}  // namespace

int main(int argc, char* argv[]) {
  return run_workload({argv + 1, argv + argc}, mm1, count_events<start_jobs>,
                      count_events<start_generators>);
}
