//! The built-in functions.

use super::*;
use crate::ir::Type::{Bit, Boolean, Char, Graph, Integer, Node, Real, Text, Void};

const T: Type = Type::Generic(0);
const U: Type = Type::Generic(1);

fn array(element: Type) -> Type {
    Type::Array(1, Box::new(element))
}

fn matrix(element: Type) -> Type {
    Type::Array(2, Box::new(element))
}

fn list(element: Type) -> Type {
    Type::List(Box::new(element))
}

fn set(element: Type) -> Type {
    Type::Set(Box::new(element))
}

fn map() -> Type {
    Type::Map(Box::new(T), Box::new(U))
}

macro_rules! functions {
    ($($name:ident($($operand:ident: $pass:ident $ty:expr),*) -> $result:expr, $traits:expr,
        { $($rust:tt)* } $doc:literal;)*) => {
        pub static FUNCTIONS: &[Builtin] = &[$(Builtin {
            name: stringify!($name),
            parameter_names: &[$(stringify!($operand)),*],
            signature: || (vec![$($ty),*], $result),
            operation: operation!(stringify!($($rust)*), [$($operand: $pass),*], $traits, _ => $($rust)*),
            doc: $doc,
        }),*];
    };
}

functions! {
    Sin(x: Value Real) -> Real, PURE, { rt::math::sin(#x) } "The sine, of radians";
    Cos(x: Value Real) -> Real, PURE, { rt::math::cos(#x) } "The cosine, of radians";
    Tan(x: Value Real) -> Real, PURE, { rt::math::tan(#x) } "The tangent, of radians";
    Asin(x: Value Real) -> Real, PURE, { rt::math::asin(#x) } "The arcsine";
    Acos(x: Value Real) -> Real, PURE, { rt::math::acos(#x) } "The arccosine";
    Atan(x: Value Real) -> Real, PURE, { rt::math::atan(#x) } "The arctangent";
    Exp(x: Value Real) -> Real, PURE, { rt::math::exp(#x) } "e to the power x";
    Ln(x: Value Real) -> Real, PURE, { rt::math::ln(#x) } "The natural logarithm";
    Log(x: Value Real) -> Real, PURE, { rt::math::log(#x) } "The logarithm to base 10";
    Pow(x: Value Real, y: Value Real) -> Real, PURE, { rt::math::pow(#x, #y) } "x to the power y";
    Sqrt(x: Value Real) -> Real, PURE, { rt::math::sqrt(#x) } "The square root";
    Sign(x: Value Real) -> Integer, FAILS, { rt::math::sign(#x) } "-1, 0 or 1";
    Abs(x: Value Integer) -> Integer, FAILS, { rt::math::abs(#x) } "The absolute value";
    Abs(x: Value Real) -> Real, PURE, { rt::math::abs_real(#x) } "The absolute value";
    AbsReal(x: Value Real) -> Real, PURE, { rt::math::abs_real(#x) } "The absolute value";
    Round(x: Value Real) -> Integer, FAILS, { rt::math::round(#x) } "The nearest integer; a half goes to the even one";
    Floor(x: Value Real) -> Integer, FAILS, { rt::math::floor(#x) } "The greatest integer not above x";
    Ceil(x: Value Real) -> Integer, FAILS, { rt::math::ceil(#x) } "The least integer not below x";
    Min(a: Value Integer, b: Value Integer) -> Integer, PURE, { i64::min(#a, #b) } "The smaller";
    Min(a: Value Real, b: Value Real) -> Real, PURE, { rt::math::min_real(#a, #b) } "The smaller";
    Max(a: Value Integer, b: Value Integer) -> Integer, PURE, { i64::max(#a, #b) } "The larger";
    Max(a: Value Real, b: Value Real) -> Real, PURE, { rt::math::max_real(#a, #b) } "The larger";
    Infinity() -> Real, PURE, { f64::INFINITY } "The real above all others";

    ToStr(x: Read T) -> Text, PURE, { rt::text::to_str(&#x) } "Any value as `print` shows it";
    IntToStr(x: Read Integer) -> Text, PURE, { rt::text::to_str(&#x) } "As `ToStr`";
    RealToStr(x: Read Real) -> Text, PURE, { rt::text::to_str(&#x) } "As `ToStr`";
    BooleanToStr(x: Read Boolean) -> Text, PURE, { rt::text::to_str(&#x) } "As `ToStr`";
    CharToStr(x: Read Char) -> Text, PURE, { rt::text::to_str(&#x) } "As `ToStr`";
    BitToStr(x: Read Bit) -> Text, PURE, { rt::text::to_str(&#x) } "As `ToStr`";
    IntArrayToStr(x: Read array(Integer)) -> Text, PURE, { rt::text::to_str(&#x) } "As `ToStr`";
    RealArrayToStr(x: Read array(Real)) -> Text, PURE, { rt::text::to_str(&#x) } "As `ToStr`";
    Real2DArrayToStr(x: Read matrix(Real)) -> Text, PURE, { rt::text::to_str(&#x) } "As `ToStr`";
    StrToInt(s: Str Text) -> Integer, FAILS, { rt::text::str_to_int(#s) } "Reads an integer";
    StrToReal(s: Str Text) -> Real, FAILS, { rt::text::str_to_real(#s) } "Reads a real, with a point or a comma";
    StrToBoolean(s: Str Text) -> Boolean, FAILS, { rt::text::str_to_boolean(#s) } "Reads `True` or `False`";
    StrToChar(s: Str Text) -> Char, FAILS, { rt::text::str_to_char(#s) } "The only character of s";
    StrToBit(s: Str Text) -> Bit, FAILS, { rt::text::str_to_bit(#s) } "Reads binary digits";
    StrToIntArray(s: Str Text) -> array(Integer), FAILS, { rt::text::str_to_int_array(#s) } "Reads `[1 2 3]`; empty without the brackets";
    StrToRealArray(s: Str Text) -> array(Real), FAILS, { rt::text::str_to_real_array(#s) } "Reads `[1 2.5]`; empty without the brackets";
    StrToReal2DArray(s: Str Text) -> matrix(Real), FAILS, { rt::text::str_to_real_2d_array(#s) } "Reads `[[1 2],[3 4]]`; empty without the brackets";
    StrToCharArray(s: Str Text) -> array(Char), PURE, { rt::text::str_to_char_array(#s) } "The characters of s";
    CharArrayToStr(a: Read array(Char)) -> Text, PURE, { rt::text::char_array_to_str(&#a) } "The characters joined";
    Split(s: Str Text, separator: Value Char) -> array(Text), FAILS, { rt::text::split(#s, #separator) } "The pieces between separators, empty ones too";
    StrContains(s: Str Text, part: Str Text) -> Boolean, PURE, { rt::text::str_contains(#s, #part) } "Whether part occurs in s";

    Length(s: Str Text) -> Integer, PURE, { rt::text::length(#s) } "The number of characters";
    Length(c: Read set(T)) -> Integer, PURE, { #c.size() } "The number of elements";
    Length(c: Read list(T)) -> Integer, PURE, { #c.size() } "The number of elements";
    Length(c: Read array(T)) -> Integer, PURE, { #c.size() } "The number of elements, in any number of dimensions";
    Length(c: Read map()) -> Integer, PURE, { #c.size() } "The number of keys";
    GetSetSize(s: Read set(T)) -> Integer, PURE, { #s.size() } "The number of elements";
    ListSize(l: Read list(T)) -> Integer, PURE, { #l.size() } "The number of elements";
    ListAdd(l: Place list(T), x: Value T) -> Void, FAILS, { #l.add(#x) } "Adds x at the end";
    ListInsert(l: Place list(T), i: Value Integer, x: Value T) -> Void, FAILS, { #l.insert(#i, #x) } "Inserts x so that its index is i";
    ListRemove(l: Place list(T), x: Read T) -> Void, PURE, { #l.remove(&#x) } "Removes the first element equal to x, if there is one";
    ListRemoveAt(l: Place list(T), i: Value Integer) -> Void, FAILS, { #l.remove_at(#i) } "Removes the element at index i";
    ListTake(l: Place list(T)) -> T, FAILS, { #l.take() } "Removes the first element and gives it";
    Sort(l: Place list(T)) -> Void, PURE, { #l.sort() } "Sorts upwards, keeping the order of equal elements";
    Sort(a: Place array(T)) -> Void, PURE, { #a.sort() } "Sorts upwards, keeping the order of equal elements";
    Shuffle(l: Place list(T)) -> Void, RANDOM & !FAILS, { #l.shuffle(ctx.stream()) } "Puts the elements in a random order";
    Shuffle(a: Place array(T)) -> Void, RANDOM & !FAILS, { #a.shuffle(ctx.stream()) } "Puts the elements in a random order";
    MapRemove(m: Place map(), key: Read T) -> Void, PURE, { #m.remove(&#key) } "Removes the key, if it is there";
    ReadLines(path: Str Text) -> list(Text), TABLE, { ctx.files().read_lines(#path) } "The lines of a text file";

    Random() -> Integer, RANDOM, { rt::random::random(ctx.stream()) } "From 0 to 2^31 - 2";
    RandomIn(a: Value Integer, b: Value Integer) -> Integer, RANDOM, { rt::random::random_in(#a, #b, ctx.stream()) } "From a to b, both included";
    RandomReal() -> Real, RANDOM, { rt::random::random_real(ctx.stream()) } "From 0 up to 1";
    RandomRealIn(a: Value Real, b: Value Real) -> Real, RANDOM, { rt::random::random_real_in(#a, #b, ctx.stream()) } "From a up to b";
    Uniform(a: Value Real, b: Value Real) -> Real, RANDOM, { rt::random::uniform(#a, #b, ctx.stream()) } "From a up to b";
    Exponential(mean: Value Real) -> Real, RANDOM, { rt::random::exponential(#mean, ctx.stream()) } "Takes the mean, not the rate";
    Normal(mean: Value Real, sd: Value Real) -> Real, RANDOM, { rt::random::normal(#mean, #sd, ctx.stream()) } "The normal distribution";
    LogNormal(mu: Value Real, sigma: Value Real) -> Real, RANDOM, { rt::random::log_normal(#mu, #sigma, ctx.stream()) } "`Exp(Normal(mu, sigma))`";
    Erlang(k: Value Integer, mean: Value Real) -> Real, RANDOM, { rt::random::erlang(#k, #mean, ctx.stream()) } "A sum of k exponentials, with the mean of the sum";
    Gamma(shape: Value Real, scale: Value Real) -> Real, RANDOM, { rt::random::gamma(#shape, #scale, ctx.stream()) } "The gamma distribution";
    Weibull(shape: Value Real, scale: Value Real) -> Real, RANDOM, { rt::random::weibull(#shape, #scale, ctx.stream()) } "The Weibull distribution";
    Pareto(minimum: Value Real, shape: Value Real) -> Real, RANDOM, { rt::random::pareto(#minimum, #shape, ctx.stream()) } "The Pareto distribution";
    Triangular(min: Value Real, mode: Value Real, max: Value Real) -> Real, RANDOM, { rt::random::triangular(#min, #mode, #max, ctx.stream()) } "The triangular distribution";
    Beta(a: Value Real, b: Value Real) -> Real, RANDOM, { rt::random::beta(#a, #b, ctx.stream()) } "The beta distribution";
    Poisson(mean: Value Real) -> Integer, RANDOM, { rt::random::poisson(#mean, ctx.stream()) } "The Poisson distribution";
    Binomial(n: Value Integer, p: Value Real) -> Integer, RANDOM, { rt::random::binomial(#n, #p, ctx.stream()) } "The successes in n trials";
    Geometric(p: Value Real) -> Integer, RANDOM, { rt::random::geometric(#p, ctx.stream()) } "The failures before the first success";
    Bernoulli(p: Value Real) -> Boolean, RANDOM, { rt::random::bernoulli(#p, ctx.stream()) } "True with probability p";
    Discrete(weights: Read list(Real)) -> Integer, RANDOM, { rt::random::discrete(&#weights, ctx.stream()) } "An index, in proportion to its weight";
    Discrete(weights: Read list(Integer)) -> Integer, RANDOM, { rt::random::discrete(&#weights, ctx.stream()) } "An index, in proportion to its weight";
    Discrete(weights: Read array(Real)) -> Integer, RANDOM, { rt::random::discrete_array(&#weights, ctx.stream()) } "An index, in proportion to its weight";
    Discrete(weights: Read array(Integer)) -> Integer, RANDOM, { rt::random::discrete_array(&#weights, ctx.stream()) } "An index, in proportion to its weight";

    SystemTime() -> Real, METHOD, { ctx.time() } "The model time";
    this() -> Integer, NODE, { ctx.this() } "The number of the running node";
    Degree() -> Integer, NODE, { ctx.degree() } "The length of `Neighbors`";
    Neighbors() -> array(Integer), NODE, { ctx.neighbors() } "The nodes that this node's links lead to, in node order";
    NextHop(u: Value Integer) -> Integer, NODE | FAILS, { ctx.next_hop(#u) } "The lowest neighbour on a path of fewest links to u, or -1";
    NodeCount() -> Integer, RUN, { ctx.node_count() } "The number of nodes";
    NodeName(u: Value Integer) -> Text, RUN | FAILS, { ctx.node_name(#u) } "The name of node number u";
    NodeNumber(name: Str Text) -> Integer, RUN | FAILS, { ctx.node_number(#name) } "The number of the node with this name";
    CurrentModel() -> Graph, RUN, { ctx.current_model() } "The running graph";
    Result(statistic: Str Text, figure: Str Text) -> Real, METHOD | FAILS, { ctx.result(#statistic, #figure) } "A figure of the last `simulate`";

    GetNodeCount(g: Read Graph) -> Integer, QUERY, { rt::graph::get_node_count(&#g) } "The number of nodes";
    GetNodeSet(g: Read Graph) -> set(Node), QUERY, { rt::graph::get_node_set(&#g).map(rt::Set::from_iter) } "All the nodes";
    GetNodeNames(g: Read Graph) -> set(Text), QUERY, { rt::graph::get_node_names(&#g).map(rt::Set::from_iter) } "The names of all the nodes";
    GetArrayOfNodeNames(g: Read Graph) -> array(Text), QUERY, { rt::graph::get_array_of_node_names(&#g).map(rt::Array::from_iter) } "The names, by node number";
    GetGraphWithoutRoutines(g: Read Graph) -> Graph, QUERY, { rt::graph::get_graph_without_routines(&#g) } "The structure alone";
    GetGraphDiameter(g: Read Graph) -> Integer, QUERY, { rt::graph::get_graph_diameter(&#g) } "The longest of the shortest paths, or -1 if a node cannot reach another";
    GetStronglyConnectedComponents(g: Read Graph) -> array(Integer), QUERY, { rt::graph::get_strongly_connected_components(&#g).map(rt::Array::from_iter) } "A component number for each node";
    GetNodeIndex(g: Read Graph, n: Read Node) -> Integer, QUERY, { rt::graph::get_node_index(&#g, &#n) } "The node's number";
    FindShortestPath(g: Read Graph, a: Read Node, b: Read Node) -> set(Node), QUERY, { rt::graph::find_shortest_path(&#g, &#a, &#b).map(rt::Set::from_iter) } "The nodes from a to b in order; empty if there is no path";
    GetNodes(g: Read Graph, routines: Read set(Text)) -> set(Node), QUERY, { rt::graph::get_nodes(&#g, #routines.iter()).map(rt::Set::from_iter) } "The nodes that run one of these routines";
    GetNodes(g: Read Graph, routines: Read array(Text)) -> set(Node), QUERY, { rt::graph::get_nodes(&#g, #routines.iter()).map(rt::Set::from_iter) } "The nodes that run one of these routines";
    GetNodes(g: Read Graph, routines: Read list(Text)) -> set(Node), QUERY, { rt::graph::get_nodes(&#g, #routines.iter()).map(rt::Set::from_iter) } "The nodes that run one of these routines";
    GetNodes(g: Read Graph, routine: Read Text) -> set(Node), QUERY, { rt::graph::get_nodes(&#g, [&#routine]).map(rt::Set::from_iter) } "The nodes that run this routine";
    GetNodeDegree(n: Read Node) -> Integer, QUERY, { rt::graph::get_node_degree(&#n) } "The number of neighbours, either way";
    GetNodeDegreeIn(n: Read Node) -> Integer, QUERY, { rt::graph::get_node_degree_in(&#n) } "The number of nodes with a link to n";
    GetNodeDegreeOut(n: Read Node) -> Integer, QUERY, { rt::graph::get_node_degree_out(&#n) } "The number of nodes that n has a link to";
    GetAdjacentNodes(n: Read Node) -> set(Node), QUERY, { rt::graph::get_adjacent_nodes(&#n).map(rt::Set::from_iter) } "The neighbours, either way";
    GetAdjacentNodesIn(n: Read Node) -> set(Node), QUERY, { rt::graph::get_adjacent_nodes_in(&#n).map(rt::Set::from_iter) } "The nodes with a link to n";
    GetAdjacentNodesOut(n: Read Node) -> set(Node), QUERY, { rt::graph::get_adjacent_nodes_out(&#n).map(rt::Set::from_iter) } "The nodes that n has a link to";
}
