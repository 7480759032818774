//! The lints that generated code turns off.

use proc_macro2::TokenStream;
use quote::quote;

/// Names and logic are the modeller's, and are kept as written. These lints would judge them.
pub fn allowed(has_non_ascii_names: bool) -> TokenStream {
    let scripts = has_non_ascii_names.then(
        || quote!(#![allow(confusable_idents, mixed_script_confusables, uncommon_codepoints)]),
    );
    quote! {
        #![doc = ""]
        #![doc = " Names and logic are the modeller's, so the lints that would judge them are off."]
        #![allow(
            dead_code, non_camel_case_types, non_snake_case, non_upper_case_globals, unreachable_code,
            unused_assignments, unused_comparisons, unused_imports, unused_mut, unused_variables,
            clippy::absurd_extreme_comparisons, clippy::almost_swapped, clippy::approx_constant,
            clippy::assign_op_pattern, clippy::bad_bit_mask, clippy::blocks_in_conditions,
            clippy::bool_comparison, clippy::collapsible_else_if, clippy::collapsible_if,
            clippy::collapsible_match, clippy::comparison_to_empty, clippy::disallowed_names, clippy::double_comparisons,
            clippy::duplicate_underscore_argument, clippy::enum_variant_names, clippy::eq_op,
            clippy::erasing_op, clippy::identity_op, clippy::if_same_then_else, clippy::ifs_same_cond,
            clippy::impossible_comparisons, clippy::ineffective_bit_mask, clippy::just_underscores_and_digits,
            clippy::large_enum_variant, clippy::let_and_return, clippy::manual_clamp, clippy::manual_range_contains,
            clippy::manual_swap, clippy::match_single_binding, clippy::min_max, clippy::needless_bool, clippy::needless_bool_assign,
            clippy::needless_ifs, clippy::needless_return, clippy::neg_cmp_op_on_partial_ord, clippy::neg_multiply,
            clippy::never_loop, clippy::new_ret_no_self, clippy::nonminimal_bool, clippy::only_used_in_recursion,
            clippy::overly_complex_bool_expr, clippy::precedence, clippy::redundant_comparisons,
            clippy::redundant_locals, clippy::self_assignment, clippy::single_match, clippy::too_many_arguments, clippy::type_complexity,
            clippy::unnecessary_min_or_max, clippy::unnecessary_to_owned, clippy::upper_case_acronyms, clippy::while_immutable_condition,
            clippy::wrong_self_convention, clippy::zero_divided_by_zero
        )]
        #scripts
    }
}
