//! Lengths, weights and lists, as a sentence has them.

use kerfline_model::{Amount, Length, Unit};

/// "1200 mm", "47 1/4 in" or `2' 7"`.
pub fn length_text(length: Length, unit: Unit) -> String {
    let number = length.shop_text(unit);
    if number.ends_with('"') {
        number
    } else {
        format!("{number} {}", unit.symbol())
    }
}

/// "12.45 kg". A weight with more than three decimals, as one from another unit has, is rounded: "≈2204.6 lb".
pub fn weight_text(weight: Amount, unit: Unit) -> String {
    let symbol = unit.weight_symbol();
    let thousandth = Amount::ONE.0 / 1000;
    if weight.0 % thousandth == 0 || weight.0 < thousandth {
        return format!("{weight} {symbol}");
    }

    let step = if weight.0 < 10 * Amount::ONE.0 {
        thousandth
    } else {
        Amount::ONE.0 / 10
    };
    let rounded = Amount(weight.0.saturating_add(step / 2) / step * step);
    format!("≈{rounded} {symbol}")
}

/// "a, b and c".
pub fn listed(mut names: Vec<String>) -> String {
    let last = names.pop().unwrap_or_default();
    if names.is_empty() {
        last
    } else {
        format!("{} and {last}", names.join(", "))
    }
}
