//! The encoding: fields in order, little-endian, with a length before a collection.

use crate::queue::Entry;
use crate::{Key, Line, List, Map, NoType, Pending, Run, Set, Stop, Text, Value};
use hashbrown::HashMap;
use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, PoisonError};

/// A value that can go to another process.
pub trait Pack: Sized {
    /// Appends it.
    fn pack(&self, bytes: &mut Vec<u8>);

    /// Takes what [`pack`](Self::pack) has appended off the front.
    fn unpack(bytes: &mut &[u8]) -> Self;
}

/// Implements [`Pack`](crate::parallel::Pack) from a type's fields.
#[macro_export]
macro_rules! packed {
    (enum $([$($generics:tt)*])? $ty:ident $(<$parameter:ident>)?:
        $($variant:ident($($field:tt $name:ident),*)),*) => {
        const _: () = {
            enum __Tag { $($variant),* }
            #[allow(unused_variables)]
            impl<$($($generics)*)?> $crate::parallel::Pack for $ty $(<$parameter>)? {
                #[inline]
                fn pack(&self, bytes: &mut ::std::vec::Vec<::std::primitive::u8>) {
                    match *self {$(
                        Self::$variant { $($field: ref $name),* } => {
                            $crate::parallel::Pack::pack(&(__Tag::$variant as u32), bytes);
                            $($crate::parallel::Pack::pack($name, bytes);)*
                        }
                    )*}
                }

                #[inline]
                fn unpack(bytes: &mut &[::std::primitive::u8]) -> Self {
                    let tag: u32 = $crate::parallel::Pack::unpack(bytes);
                    $(if tag == __Tag::$variant as u32 {
                        return Self::$variant { $($field: $crate::parallel::Pack::unpack(bytes)),* };
                    })*
                    ::std::unreachable!("all processes run one program")
                }
            }
        };
    };
    ([$($generics:tt)*] $ty:ty: $($field:tt),*) => {
        #[allow(unused_variables)]
        impl<$($generics)*> $crate::parallel::Pack for $ty {
            #[inline]
            fn pack(&self, bytes: &mut ::std::vec::Vec<::std::primitive::u8>) {
                $($crate::parallel::Pack::pack(&self.$field, bytes);)*
            }

            #[inline]
            fn unpack(bytes: &mut &[::std::primitive::u8]) -> Self {
                Self { $($field: $crate::parallel::Pack::unpack(bytes)),* }
            }
        }
    };
    ($ty:ty: $($field:tt),*) => {
        $crate::packed!([] $ty: $($field),*);
    };
}

/// `[generics] Type: |value, bytes| packing, unpacking;`
macro_rules! by_hand {
    ($([$($generics:tt)*] $ty:ty: |$value:pat_param, $bytes:ident| $pack:expr, $unpack:expr;)*) => {$(
        #[allow(unused_variables)]
        impl<$($generics)*> Pack for $ty {
            #[inline]
            fn pack(&self, $bytes: &mut Vec<u8>) {
                let $value = self;
                $pack;
            }

            #[inline]
            fn unpack($bytes: &mut &[u8]) -> Self {
                $unpack
            }
        }
    )*};
}

macro_rules! numbers {
    ($($ty:ty),*) => {
        by_hand! {$(
            [] $ty: |number, bytes| bytes.extend_from_slice(&number.to_le_bytes()), {
                let number;
                (number, *bytes) = bytes.split_first_chunk().expect("a letter is whole");
                Self::from_le_bytes(*number)
            };
        )*}
    };
}

numbers!(u8, u16, u32, u64, u128, i64, f64);

#[inline]
fn get<T: Pack>(bytes: &mut &[u8]) -> T {
    T::unpack(bytes)
}

fn pack_all<'t, T: Pack + 't>(items: impl Iterator<Item = &'t T>, bytes: &mut Vec<u8>) {
    counted(items, bytes, T::pack);
}

fn counted<T>(items: impl Iterator<Item = T>, bytes: &mut Vec<u8>, pack: impl Fn(T, &mut Vec<u8>)) {
    let start = bytes.len();
    0_u64.pack(bytes);
    let count = items.fold(0_u64, |count, item| {
        pack(item, bytes);
        count + 1
    });
    bytes[start..][..size_of::<u64>()].copy_from_slice(&count.to_le_bytes());
}

fn pack_pair<A: Pack, B: Pack>((a, b): (&A, &B), bytes: &mut Vec<u8>) {
    a.pack(bytes);
    b.pack(bytes);
}

fn unpack_all<T: Pack, C: FromIterator<T>>(bytes: &mut &[u8]) -> C {
    (0..usize::unpack(bytes)).map(|_| get(bytes)).collect()
}

fn pack_str(text: &str, bytes: &mut Vec<u8>) {
    text.len().pack(bytes);
    bytes.extend_from_slice(text.as_bytes());
}

fn unpack_str<'b>(bytes: &mut &'b [u8]) -> &'b str {
    let (length, text) = (get(bytes), *bytes);
    *bytes = &text[length..];
    str::from_utf8(&text[..length]).expect("text was packed here")
}

/// The program has only so many names of files, events and types, and each is kept once.
fn intern(name: &str) -> &'static &'static str {
    static NAMES: Mutex<BTreeSet<&'static &'static str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    names.iter().copied().find(|known| **known == name).unwrap_or_else(|| {
        let kept = &*Box::leak(Box::new(&*name.to_owned().leak()));
        names.insert(kept);
        kept
    })
}

by_hand! {
    [] (): |_, bytes| {}, {};
    [] bool: |&value, bytes| u8::from(value).pack(bytes), u8::unpack(bytes) == 1;
    [] usize: |&value, bytes| (value as u64).pack(bytes), u64::unpack(bytes) as Self;
    [] char: |&value, bytes| u32::from(value).pack(bytes), Self::from_u32(get(bytes)).unwrap_or_default();
    [] String: |text, bytes| pack_str(text, bytes), unpack_str(bytes).into();
    [] Text: |text, bytes| pack_str(text, bytes), unpack_str(bytes).into();
    [] &'static str: |text, bytes| pack_str(text, bytes), intern(unpack_str(bytes));
    [] &'static &'static str: |text, bytes| pack_str(text, bytes), intern(unpack_str(bytes));
    [A: Pack, B: Pack] (A, B): |(a, b), bytes| pack_pair((a, b), bytes), (get(bytes), get(bytes));
    [T: Pack] Box<T>: |value, bytes| T::pack(value, bytes), Self::new(get(bytes));
    [T: Pack] Arc<T>: |value, bytes| T::pack(value, bytes), Self::new(get(bytes));
    [T: Pack, const N: usize] [T; N]:
        |items, bytes| items.iter().for_each(|it| it.pack(bytes)), std::array::from_fn(|_| get(bytes));
    [T: Pack] Vec<T>: |items, bytes| pack_all(items.iter(), bytes), unpack_all::<T, _>(bytes);
    [T: Pack] Box<[T]>: |items, bytes| pack_all(items.iter(), bytes), unpack_all::<T, _>(bytes);
    [T: Pack + Value] List<T>: |items, bytes| pack_all(items.iter(), bytes), unpack_all::<T, _>(bytes);
    [T: Pack + Value] Set<T>: |items, bytes| pack_all(items.iter(), bytes), unpack_all::<T, _>(bytes);
    [K: Pack + Value, V: Pack + Value] Map<K, V>: |map, bytes| counted(map.entries(), bytes, pack_pair), {
        let mut map = Self::new();
        for _ in 0..usize::unpack(bytes) {
            map.set(get(bytes), get(bytes)).expect("it is no larger than it was");
        }
        map
    };
    [K: Pack + Value, V: Pack, S: BuildHasher + Default] HashMap<Key<K>, V, S>:
        |map, bytes| counted(map.iter(), bytes, pack_pair), unpack_all::<(Key<K>, V), _>(bytes);
    [T: Pack] crate::Result<T>: |result, bytes| match result {
        Ok(value) => pack_pair((&true, value), bytes),
        Err(error) => pack_pair((&false, error), bytes),
    }, if get(bytes) { Ok(get(bytes)) } else { Err(get(bytes)) };
}

packed!(enum [T: Pack] Option<T>: None(), Some(0 value));
packed!(enum [P: crate::parallel::Divisible] Pending<P>: Event(0 event), Message(0 message, 1 port));
packed!(enum NoType: Nil(), Boolean(0 a), Integer(0 a), Real(0 a), Char(0 a), Text(0 a), Bit(0 a));
packed!(enum Stop: Until(), Eor(), Empty(), Interrupted());
packed!([E: Pack] Entry<E>: time, node, origin, event);
packed!([T: Pack] Key<T>: 0);
packed!(Line: 0);
packed!(Run: replication, events, dropped, end_time, stop, statistics);
