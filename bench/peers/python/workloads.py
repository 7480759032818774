"""The workloads for SimPy: long-lived processes that yield nothing but timeouts."""

import gc
import math
import os
import random
import sys
from collections import deque
from typing import NoReturn

from simpy import Environment
from simpy.events import ProcessGenerator

ARRIVAL_RATE = 0.9
JOBS_PER_NODE = 4
PERIOD = 2.4


def finish(answer: float) -> NoReturn:
    """Print the answer and leave, so that no time goes on taking the model apart."""
    print("answer", answer, flush=True)
    os._exit(0)


def mm1(until: float) -> NoReturn:
    env = Environment()
    timeout, exponential = env.timeout, random.expovariate
    arrivals: deque[float] = deque()
    wake = env.event()
    count, total, squares, least, most = 0, 0.0, 0.0, math.inf, 0.0

    def source() -> ProcessGenerator:
        while True:
            yield timeout(exponential(ARRIVAL_RATE))
            arrivals.append(env.now)
            if len(arrivals) == 1:
                wake.succeed()

    def server() -> ProcessGenerator:
        nonlocal wake, count, total, squares, least, most
        while True:
            yield wake
            while arrivals:
                yield timeout(exponential(1.0))
                stay = env.now - arrivals.popleft()
                count += 1
                total += stay
                squares += stay * stay
                least = stay if stay < least else least  # noqa: FURB136 (a call is slower)
                most = stay if stay > most else most  # noqa: FURB136
            wake = env.event()

    env.process(source())
    env.process(server())
    env.run(until)
    print(f"{count} customers, squares {squares}, min {least}, max {most}")
    finish(total)


def phold(n: int, until: float) -> NoReturn:
    env = Environment()
    timeout, exponential, uniform = env.timeout, random.expovariate, random.random
    hops = 0

    def job(node: int) -> ProcessGenerator:
        nonlocal hops
        while True:
            yield timeout(0.1 + exponential(1 / 0.9), node)
            hops += 1
            node = int(uniform() * n)

    for number in range(n * JOBS_PER_NODE):
        env.process(job(number // JOBS_PER_NODE))
    env.run(until)
    finish(hops)


def star(n: int, until: float) -> NoReturn:
    env = Environment()
    timeout = env.timeout
    received = 0

    def generator() -> ProcessGenerator:
        nonlocal received
        while True:
            received += 1
            yield timeout(PERIOD)

    for _ in range(n):
        env.process(generator())
    env.run(until)
    finish(received)


def main() -> None:
    # The models make no cyclic garbage, so the collector would only scan the pending events.
    gc.disable()
    random.seed(1)
    match sys.argv[1:]:
        case ["mm1", until]:
            mm1(float(until))
        case ["phold", n, until]:
            phold(int(n), float(until))
        case ["star", n, until]:
            star(int(n), float(until))
        case _:
            sys.exit("arguments: mm1 UNTIL | phold N UNTIL | star N UNTIL")


if __name__ == "__main__":
    main()
