//! Nodes, graphs, routine instances and taps as values, so that collections can hold them.

use super::{TextSink, Value};
use crate::Tap;
use crate::graph::{Graph, Instance, Node};
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

macro_rules! value_by_identity {
    ($($ty:ty: |$it:ident| $identity:expr, $text:expr;)*) => {$(
        impl Value for $ty {
            fn write_text(&self, out: &mut impl TextSink) {
                let $it = self;
                out.push_str(&$text);
            }

            fn compare(&self, other: &Self) -> Ordering {
                let [a, b] = [self, other].map(|$it| $identity);
                a.cmp(&b)
            }

            fn hash_into<H: Hasher>(&self, state: &mut H) {
                let $it = self;
                $identity.hash(state);
            }
        }
    )*};
}

// The checker lets no model compare or sort graphs and instances, so no address reaches output.
value_by_identity! {
    Node: |node| node.name(), node.name();
    Graph: |graph| Arc::as_ptr(&graph.store), format!("graph of {} nodes", graph.store.nodes.len());
    Instance: |it| std::ptr::from_ref(it.state()).cast::<()>(), it.routine().name;
    Tap: |tap| tap.0, tap.0.to_string();
}

impl PartialEq for Graph {
    fn eq(&self, other: &Self) -> bool {
        self.compare(other).is_eq()
    }
}

impl PartialEq for Instance {
    fn eq(&self, other: &Self) -> bool {
        self.compare(other).is_eq()
    }
}
