// The workloads for SystemC, as method processes: these need no stack and no context switch.
#include <systemc>

#include "common.hpp"

namespace {

using namespace sc_core;

Random draws;

sc_time delay(double time) { return sc_time::from_value(static_cast<std::uint64_t>(ticks(time))); }

std::int64_t now() { return static_cast<std::int64_t>(sc_time_stamp().value()); }

struct Desk : sc_module {
  Customers customers;
  sc_event arrival, departure;

  SC_HAS_PROCESS(Desk);
  explicit Desk(const sc_module_name& name) : sc_module(name) {
    SC_METHOD(arrive);
    sensitive << arrival;
    SC_METHOD(depart);
    sensitive << departure;
    dont_initialize();
  }

  void arrive() {
    arrival.notify(delay(draws.exponential(arrival_gap)));
    if (customers.arrive(now())) departure.notify(delay(draws.exponential(1)));
  }

  void depart() {
    if (customers.depart(now())) departure.notify(delay(draws.exponential(1)));
  }
};

void mm1(double until) {
  Desk desk("desk");
  sc_start(delay(until));
  desk.customers.report();
}

// An event queue holds many notifications but no payload, so a job's node is drawn as it arrives.
struct Jobs : sc_module {
  sc_event_queue arrivals{"arrivals"};
  std::uint32_t nodes;
  // Volatile because nothing reads it.
  volatile std::uint32_t node = 0;
  std::uint64_t hops = 0;

  SC_HAS_PROCESS(Jobs);
  Jobs(const sc_module_name& name, std::uint32_t n) : sc_module(name), nodes(n) {
    SC_METHOD(hop);
    sensitive << arrivals;
    dont_initialize();
    for (std::uint32_t job = 0; job < n * jobs_per_node; ++job) send();
  }

  void send() { arrivals.notify(delay(draws.hop_delay())); }

  void hop() {
    ++hops;
    node = draws.node(nodes);
    send();
  }
};

void phold(std::uint32_t n, double until) {
  Jobs jobs("jobs", n);
  sc_start(delay(until));
  finish(static_cast<double>(jobs.hops));
}

struct Generators : sc_module {
  std::uint64_t received = 0;

  SC_HAS_PROCESS(Generators);
  Generators(const sc_module_name& name, std::uint32_t n) : sc_module(name) {
    for (std::uint32_t node = 0; node < n; ++node) {
      declare_method_process(handle, std::to_string(node).c_str(), Generators, repeat);
    }
  }

  void repeat() {
    ++received;
    next_trigger(interval);
  }

  const sc_time interval = delay(period);
};

void star(std::uint32_t n, double until) {
  Generators generators("generators", n);
  sc_start(delay(until));
  finish(static_cast<double>(generators.received));
}

}  // namespace

int sc_main(int argc, char* argv[]) {
  return run_workload({argv + 1, argv + argc}, mm1, phold, star);
}
