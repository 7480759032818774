//! The operations that operators, statements and graph expressions are lowered to.
//!
//! `ctx` is the running simulation. `watch` holds the watched objects in a procedure or condition,
//! `run` is the simulation that a `simulate` is setting up, and `message`, `port` and `trigger`
//! are what an input event or `handling` was called for.

use super::*;

macro_rules! operations {
    ($($name:ident[$($operand:ident: $pass:ident),*] $traits:expr, $line:pat => { $($rust:tt)* })*) => {
        $(pub static $name: Operation =
            operation!(stringify!($name), [$($operand: $pass),*], $traits, $line => $($rust)*);)*
    };
}

// Operators.
operations! {
    PLUS[a: Read, b: Value] FAILS, _ => { #a.plus(#b) }
    MINUS[a: Read, b: Value] FAILS, _ => { #a.minus(#b) }
    TIMES[a: Read, b: Value] FAILS, _ => { #a.times(#b) }
    QUOTIENT[a: Read, b: Value] FAILS, _ => { #a.quotient(#b) }
    REMAINDER[a: Read, b: Value] FAILS, _ => { #a.remainder(#b) }
    POWER[a: Read, b: Value] FAILS, _ => { #a.power(#b) }
    NEGATED[a: Read] FAILS, _ => { #a.negated() }
    ADD[a: Value, b: Value] PURE, _ => { #a + #b }
    SUBTRACT[a: Value, b: Value] PURE, _ => { #a - #b }
    MULTIPLY[a: Value, b: Value] PURE, _ => { #a * #b }
    DIVIDE[a: Value, b: Value] PURE, _ => { #a / #b }
    REAL_REMAINDER[a: Value, b: Value] PURE, _ => { rt::math::real_remainder(#a, #b) }
    REAL_POWER[a: Value, b: Value] PURE, _ => { rt::math::pow(#a, #b) }
    NEGATE[a: Value] PURE, _ => { -#a }
    INVERT[a: Value] PURE, _ => { !#a }
    BIT_AND[a: Value, b: Value] PURE, _ => { #a & #b }
    BIT_OR[a: Value, b: Value] PURE, _ => { #a | #b }
    EQUAL[a: Compare, b: Compare] PURE, _ => { #a == #b }
    NOT_EQUAL[a: Compare, b: Compare] PURE, _ => { #a != #b }
    LESS[a: Compare, b: Compare] PURE, _ => { #a < #b }
    LESS_OR_EQUAL[a: Compare, b: Compare] PURE, _ => { #a <= #b }
    GREATER[a: Compare, b: Compare] PURE, _ => { #a > #b }
    GREATER_OR_EQUAL[a: Compare, b: Compare] PURE, _ => { #a >= #b }
}

// Collections.
operations! {
    CONTAINS[x: Read, collection: Read] PURE, _ => { #collection.contains(&#x) }
    CHAR_AT[text: Str, index: Value] FAILS, _ => { rt::text::char_at(#text, #index) }
    CURSOR_CHAR_AT[cursor: Read, text: Read, index: Value] FAILS, _ => { #cursor.char_at(&#text, #index) }
    CURSOR_LENGTH[cursor: Read, text: Read] PURE, _ => { #cursor.length(&#text) }
    PIECE[text: Str, separator: Value, index: Value] FAILS, _ => { rt::text::piece(#text, #separator, #index) }
    UNION[a: Value, b: Read] FAILS, _ => { #a.union(&#b) }
    DIFFERENCE[a: Value, b: Read] PURE, _ => { #a.difference(&#b) }
    INTERSECTION[a: Value, b: Read] PURE, _ => { #a.intersection(&#b) }
    WITH[set: Value, items: Value] FAILS, _ => { #set.with(#items) }
    WITHOUT[set: Value, items: Value] PURE, _ => { #set.without(#items) }
    SUBSET[a: Read, b: Read] PURE, _ => { #a.is_subset(&#b) }
    SUPERSET[a: Read, b: Read] PURE, _ => { #b.is_subset(&#a) }
    PAIR[a: Value, b: Value] PURE, _ => { (#a, #b) }
    SIZED_ARRAY[lengths: Value, fill: Value] FAILS, _ => { rt::Array::sized(#lengths, #fill) }
    BOUNDED_ARRAY[bounds: Value, fill: Value] FAILS, _ => { rt::Array::new(#bounds, #fill) }
    STARTING_AT[array: Read, lows: Value] BORROWS, _ => { *#array.starting_at(#lows).as_ref() }
    READ_TABLE[path: Str, row: Read] TABLE, _ => { ctx.files().read_table::<#row>(#path) }
    NEIGHBOR[index: Value] NODE | FAILS, _ => { ctx.neighbor(#index) }
    IS_NEIGHBOR[node: Value] NODE, _ => { ctx.is_neighbor(#node) }
}

// Statements.
operations! {
    SOME[value: Value] PURE, _ => { Some(#value) }
    NONE[] PURE, _ => { None }
    PRINT[text: Str] METHOD | EFFECT | FAILS, _ => { ctx.print(#text) }
    FAIL[text: Str] PURE, line => { return rt::fail(#text, #line) }
    STEP[step: Read] FAILS, _ => { rt::loop_step(#step) }
    END_OF_RUN[] METHOD | EFFECT, _ => { ctx.end_of_run() }
    SCHEDULE[event: Value, delay: Value] METHOD | EFFECT | PLACED, line => { ctx.schedule(#event, #delay, #line) }
    SCHEDULE_AT[event: Value, time: Value] METHOD | EFFECT | PLACED, line => { ctx.schedule_at(#event, #time, #line) }
    OUT[value: Value, after: Value] METHOD | EFFECT | PLACED, line => { ctx.out(#value, #after, #line) }
    OUT_TO[value: Value, node: Value, after: Value] METHOD | EFFECT | PLACED, line => { ctx.out_to(#value, #node, #after, #line) }
    OUT_THROUGH[value: Value, ports: Value, after: Value] METHOD | EFFECT | PLACED, line => { ctx.out_through(#value, #ports, #after, #line) }
    CLOSE_NODE[closed: Value] METHOD | EFFECT | INTERLOCK, _ => { ctx.interlock_node(#closed) }
    CLOSE_PORTS[ports: Value, closed: Value] METHOD | EFFECT | INTERLOCK, _ => { ctx.interlock(#ports, #closed) }
    SENDER[] METHOD, _ => { ctx.sender() }
    MESSAGE_TEXT[] MESSAGE_AS_TEXT | BORROWS, _ => { *message.as_text().as_ref() }
}

// A routine's poles.
operations! {
    ALL_PORTS[pole: Read] PURE, _ => { #pole.all() }
    PORTS[pole: Read, ranges: Value] FAILS, _ => { #pole.select(#ranges) }
    ONE[index: Value] PURE, _ => { rt::one(#index) }
    MORE_PORTS[first: Value, second: Value] PURE, _ => { #first.chain(#second) }
    ARRIVED_ON[pole: Read] PURE, _ => { #pole.all().contains(&port) }
    ARRIVED_IN[pole: Read, ranges: Value] FAILS, _ => { #pole.selects(#ranges, port) }
    POLE_INDEX[pole: Read, otherwise: Value] PURE, _ => { #pole.first_index(port).unwrap_or(#otherwise) }
}

// Graphs.
operations! {
    NAME[name: Str] PURE, _ => { rt::Names::new(#name) }
    NAME_OF_NODE[node: Read] PURE, _ => { rt::Names::from(&#node) }
    INDEXED[names: Value, indices: Value] PURE, _ => { #names.index(#indices) }
    INNER[names: Value, name: Str] PURE, _ => { #names.inner(#name) }
    NUMBER[index: Value] PURE, _ => { rt::Index::Number(#index) }
    NUMBERS[from: Value, to: Value] PURE, _ => { rt::Index::Range(#from, #to) }
    LETTER[letter: Value] PURE, _ => { rt::Index::Letter(#letter) }
    LETTERS[from: Value, to: Value] PURE, _ => { rt::Index::Letters(#from, #to) }
    WORD[text: Value] PURE, _ => { rt::Index::Text(#text) }
    REQUIRE[graph: Read, names: Value] FAILS, _ => { #graph.require(#names) }
    NODE_OF[graph: Read, names: Value] FAILS, _ => { #graph.node(#names) }
    NODES[names: Value] PURE, _ => { rt::Nodes::from(#names) }
    WITH_POLES[nodes: Value, poles: Value] PURE, _ => { #nodes.with_poles(#poles) }
    END[node: Value, pole: Value] PURE, _ => { rt::End::new(#node, #pole) }
    END_OR_INNER[graph: Read, node: Value, last: Value] PURE, _ => { #graph.end(#node, #last) }
    EXISTING_END[graph: Read, node: Value, last: Value] FAILS, _ => { #graph.existing_end(#node, #last) }
    NAMED_NODE[names: Value] FAILS, _ => { rt::graph::Node::written(#names) }
    NODE_OF_TEXT[name: Value] PURE, _ => { rt::graph::Node::named(#name) }
    WITH_NODES[graph: Value, nodes: Value] FAILS, _ => { #graph.with_nodes(#nodes) }
    WITH_EDGE[graph: Value, from: Value, to: Value] FAILS, _ => { #graph.with_edge(#from, #to) }
    WITH_ARC[graph: Value, from: Value, to: Value] FAILS, _ => { #graph.with_arc(#from, #to) }
    WITHOUT_NODES[graph: Value, nodes: Value] FAILS, _ => { #graph.without_nodes(#nodes) }
    WITHOUT_EDGE[graph: Value, from: Value, to: Value] FAILS, _ => { #graph.without_edge(#from, #to) }
    WITHOUT_ARC[graph: Value, from: Value, to: Value] FAILS, _ => { #graph.without_arc(#from, #to) }
    WITHOUT_LINKS[graph: Value, links: Read] FAILS, _ => { #graph.without_links(&#links) }
    COMMON[a: Value, b: Read] FAILS, _ => { #a.intersection(&#b) }
    DELAY[graph: Value, delay: Value] FAILS | LINK_DELAYS, line => { #graph.with_delay(#delay, #line) }
    COUNTED[count: Value, nodes: Read] BORROWS, line => { *rt::graph::counted(#count, &#nodes).line(#line.0)? }
    STAR[nodes: Read] FAILS, _ => { rt::graph::star(&#nodes) }
    DSTAR[nodes: Read] FAILS, _ => { rt::graph::dstar(&#nodes) }
    PATH[nodes: Read] FAILS, _ => { rt::graph::path(&#nodes) }
    DPATH[nodes: Read] FAILS, _ => { rt::graph::dpath(&#nodes) }
    CYCLE[nodes: Read] FAILS, _ => { rt::graph::cycle(&#nodes) }
    DCYCLE[nodes: Read] FAILS, _ => { rt::graph::dcycle(&#nodes) }
    COMPL[nodes: Read] FAILS, _ => { rt::graph::compl(&#nodes) }
    GRID[rows: Value, columns: Value, nodes: Read] FAILS, _ => { rt::graph::grid(#rows, #columns, &#nodes) }
    TORUS[rows: Value, columns: Value, nodes: Read] FAILS, _ => { rt::graph::torus(#rows, #columns, &#nodes) }
    TREE[arity: Value, nodes: Read] FAILS, _ => { rt::graph::tree(#arity, &#nodes) }
    HYPERCUBE[dimensions: Value, nodes: Read] FAILS, _ => { rt::graph::hypercube(#dimensions, &#nodes) }
    BIPART[left: Value, right: Value, nodes: Read] FAILS, _ => { rt::graph::bipart(#left, #right, &#nodes) }
    RANDOM_GRAPH[p: Value, nodes: Read] RANDOM, _ => { rt::graph::random(#p, &#nodes, ctx.stream()) }
    SCALEFREE[m: Value, nodes: Read] RANDOM, _ => { rt::graph::scalefree(#m, &#nodes, ctx.stream()) }
    PUT[graph: Place, routine: Read, nodes: Value] FAILS, _ => { #graph.put(&#routine, #nodes, None) }
    PUT_BOUND[graph: Place, routine: Read, nodes: Value, poles: Read] FAILS, _ => { #graph.put(&#routine, #nodes, Some(&#poles)) }
    OPEN[graph: Place, inner: Read, nodes: Value, gateways: Read] FAILS, _ => { #graph.open(&#inner, #nodes, &#gateways) }
    GATEWAY[node: Value, pole: Value, outer: Value] PURE, _ => { (#node, #pole, #outer) }
}

// Observing and watching.
operations! {
    KEY[key: Value] PURE, _ => { rt::Selector::One(#key) }
    KEYS[from: Value, to: Value] PURE, _ => { rt::Selector::Range(#from, #to) }
    ASSIGNMENTS[name: Value, subject: Value] PURE, line => { rt::Observation::new(#name, #subject, rt::Measure::Assignments, #line) }
    OVER_TIME[name: Value, subject: Value] PURE, line => { rt::Observation::new(#name, #subject, rt::Measure::OverTime, #line) }
    AT_END[name: Value, subject: Value] PURE, line => { rt::Observation::new(#name, #subject, rt::Measure::AtEnd, #line) }
    OCCURRENCES[name: Value, subject: Value] PURE, line => { rt::Observation::new(#name, #subject, rt::Measure::Occurrences, #line) }
    EVERY[observation: Value, window: Value] PURE, _ => { #observation.every(#window) }
    QUANTILES[observation: Value] PURE, _ => { #observation.with_quantiles() }
    OBSERVE[graph: Place, nodes: Value, observation: Value] FAILS, _ => { #graph.observe(#nodes, #observation.shared()) }
    SCALAR_CELL[value: Read] PURE, _ => { rt::Cell::scalar(#value) }
    COMPOSITE_CELL[value: Value] PURE, _ => { rt::Cell::composite(#value) }
    TAP[nodes: Value, subject: Value, start: Value] PLACED, line => { run.tap(#nodes, &#subject, #start, #line) }
    TAP_POLES[nodes: Value, poles: Value] FAILS | WATCHED_POLES, _ => { run.tap_poles(#nodes, #poles) }
    ONLY_TAP[taps: Value] FAILS, _ => { rt::only_tap(#taps) }
    SOME_TAPS[taps: Read, ranges: Value] FAILS, _ => { rt::select_taps(&#taps, #ranges) }
    ALL_TAPS[taps: Read] PURE, _ => { rt::all_taps(&#taps) }
    LONE_TAP[tap: Value] PURE, _ => { rt::Array::from([#tap]) }
    SHAPED_TAPS[taps: Read, shape: Value] FAILS, _ => { rt::shape_taps(&#taps, #shape) }
    TRIGGERED_BY[tap: Read] PURE, _ => { trigger == #tap }
    TRIGGERED_AMONG[taps: Read] PURE, _ => { #taps.contains(&trigger) }
    MARKED_TAPS[taps: Read] PURE, _ => { rt::mark_taps(&#taps) }
    TRIGGERED_MARKED[marks: Read] PURE, _ => { rt::is_marked(&#marks, trigger) }
    TRIGGER_TEXT[] MESSAGE_AS_TEXT, _ => { watch.message() }
    CLOSE_TAPS[taps: Read, closed: Value] METHOD | EFFECT, _ => { ctx.interlock_watched(watch, &#taps, #closed) }
    PASS[condition: Place] PLACED | EFFECT, _ => { #condition.pass(watch, ctx) }
    PROCESS[procedure: Place] PLACED | EFFECT, _ => { #procedure.processing(watch, ctx) }
}
