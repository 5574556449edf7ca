//! Chooses the rows of the store that join a request, and writes each as one of the request's own.

use std::collections::{BTreeMap, BTreeSet};

use kerfline_model::plan::{PINNED, STOCK_ID};
use kerfline_model::{Job, Material};
use serde_json::Value;

use crate::kinds::Stocked;
use crate::picking::{Candidate, FEW_ROWS, Need, pick};
use crate::row::{Row, plain_material};

/// The most offcuts, and the most rows of whole stock, that a job's materials share.
const MOST_PICKED: usize = 600;
const CHEAPEST_SIZES: usize = 8;
const MOST_OTHER_MATERIALS: usize = 50;

/// A row of the store that joins a request.
pub(crate) struct Offer<'a> {
    pub row: &'a Row,
    use_first: bool,
}

/// Whole stock comes first. Without `from_stock`, there are only the offcuts of the plans in `chain`.
pub(crate) fn choose_offers<'a, K: Stocked>(
    store: &'a [Row],
    own: &Job<K>,
    chain: &[String],
    from_stock: bool,
) -> Vec<Offer<'a>> {
    let groups = own.groups();
    let wanted: Vec<Material> = groups.keys().map(|it| plain_material(it)).collect();

    let mut by_material: BTreeMap<Material, Vec<&Row>> = BTreeMap::new();
    for row in store.iter().filter(|row| K::takes(row.form)) {
        let is_left_over = row
            .parent
            .as_ref()
            .is_some_and(|it| chain.contains(&it.plan));
        let material = plain_material(&row.material);
        let is_doubtful = row.parent.is_some() && could_pass_for_another(&material, &wanted);
        if (from_stock || is_left_over) && !is_doubtful {
            by_material.entry(material).or_default().push(row);
        }
    }

    let mut offers = Vec::new();
    let mut is_any_unserved = false;
    for (material, parts) in &groups {
        let plain = plain_material(material);
        let serving = by_material
            .iter()
            .filter(|(offered, _)| offered.serves(&plain));
        let (offcuts, whole): (Vec<&Row>, Vec<&Row>) = serving
            .flat_map(|(_, rows)| rows.iter().copied())
            .partition(|row| row.is_offcut);

        let has_own = own.stock.iter().any(|row| row.material.serves(material));
        is_any_unserved |= !has_own && whole.is_empty() && offcuts.is_empty();

        let most = MOST_PICKED.div_ceil(groups.len());
        let best = |rows: &[&'a Row]| best_for(own, parts, rows, chain, most);
        let (on_hand, to_buy) = whole.into_iter().partition(|row| row.on_hand.is_some());
        let whole = [shortlist(to_buy, best), shortlist(on_hand, best)].concat();
        offers.extend(whole_offers(own, material, whole, chain));
        offers.extend(best(&offcuts).into_iter().map(Offer::on_rack));
    }

    if is_any_unserved && from_stock {
        offers.extend(samples(&by_material, &wanted, chain));
    }

    let mut seen = BTreeSet::new();
    offers.retain(|offer| seen.insert(offer.row.id.clone()));
    offers.sort_by_key(|offer| offer.row.is_offcut);
    offers
}

/// Offers each row that a pinned layout names, even if it wasn't picked, and gives that layout the row's number.
pub(crate) fn offer_pinned<'a, K: Stocked>(
    store: &'a [Row],
    request: &mut Value,
    own_count: usize,
    chain: &[String],
    offers: &mut Vec<Offer<'a>>,
) {
    let is_free = |row: &&Row| K::takes(row.form) && row.free_for(chain) != Some(0);
    let free = store.iter().filter(is_free);
    let by_id: BTreeMap<&str, &Row> = free.map(|row| (row.id.as_str(), row)).collect();

    let layouts = request.get_mut(PINNED).and_then(Value::as_array_mut);
    for layout in layouts.into_iter().flatten() {
        let Some(&row) = layout[STOCK_ID].as_str().and_then(|id| by_id.get(id)) else {
            continue;
        };
        let place = offers.iter().position(|offer| offer.row.id == row.id);
        layout["stock"] = (own_count + place.unwrap_or(offers.len())).into();
        layout[STOCK_ID] = Value::Null;

        if place.is_none() {
            let use_first = row.on_hand.is_some();
            offers.push(Offer { row, use_first });
        }
    }
}

/// Stock that leaves out its name or thickness serves any. But what a plan left is of one material, even if the plan
/// didn't say which.
fn could_pass_for_another(offcut: &Material, wanted: &[Material]) -> bool {
    let is_vague = offcut.name.is_none() || offcut.thickness.is_none();
    let is_other = |part: &Material| offcut.serves(part) && part != offcut;
    is_vague && wanted.iter().any(is_other)
}

/// What is on hand is used before anything is bought. Where nothing can be bought it counts as the new stock, so that
/// offcuts still go before it.
fn whole_offers<'a, K: Stocked>(
    own: &Job<K>,
    material: &Material,
    mut rows: Vec<&'a Row>,
    chain: &[String],
) -> Vec<Offer<'a>> {
    let mut new_stock = own.stock.iter().filter(|row| !row.use_first);
    let has_roll = new_stock.clone().any(|row| K::is_roll(&row.shape));
    let has_own = has_roll || new_stock.any(|row| row.material.serves(material));
    rows.retain(|row| !has_roll || row.on_hand.is_some());

    // With none left, one empty row lets the refusal say how many to get.
    let is_free = |row: &&Row| row.free_for(chain) != Some(0);
    if has_own || rows.iter().any(is_free) {
        rows.retain(is_free);
    } else {
        rows.sort_by_key(|row| std::cmp::Reverse(row.size() as u64));
        rows.truncate(1);
    }

    let can_buy = has_own || rows.iter().any(|row| row.on_hand.is_none());
    let offer = |row: &'a Row| Offer {
        row,
        use_first: can_buy && row.on_hand.is_some(),
    };
    rows.into_iter().map(offer).collect()
}

/// The rows that are worth searching for these part rows. One that can be bought counts as one piece.
fn best_for<'a, K: Stocked>(
    own: &Job<K>,
    parts: &[usize],
    rows: &[&'a Row],
    chain: &[String],
    most: usize,
) -> Vec<&'a Row> {
    let candidate = |&row: &&'a Row| {
        let free = row.free_for(chain).unwrap_or(1);
        (free > 0).then_some(Candidate { row, free })
    };
    let candidates: Vec<Candidate> = rows.iter().filter_map(candidate).collect();
    let need = |&part: &usize| Need {
        footprint: K::footprint(own, &own.parts[part].shape),
        quantity: own.parts[part].quantity,
    };
    pick(&candidates, parts.iter().map(need).collect(), most)
}

/// A few sizes are all kept. Of many, the `best` are, with the largest and the cheapest for their size.
fn shortlist<'a>(
    mut rows: Vec<&'a Row>,
    best: impl Fn(&[&'a Row]) -> Vec<&'a Row>,
) -> Vec<&'a Row> {
    if rows.len() <= FEW_ROWS {
        return rows;
    }

    let mut kept = best(&rows);
    kept.extend(rows.iter().copied().max_by_key(|row| row.size() as u64));
    rows.retain(|row| row.on_hand.is_none() && row.cost.is_some());
    let rate = |row: &Row| row.cost.unwrap_or_default().value() / row.size();
    rows.sort_by(|one, other| rate(one).total_cmp(&rate(other)));
    kept.extend(rows.into_iter().take(CHEAPEST_SIZES));
    kept
}

/// One row of each material that serves no part. None can be used, but a refusal can then say which was meant.
fn samples<'a>(
    by_material: &BTreeMap<Material, Vec<&'a Row>>,
    wanted: &[Material],
    chain: &[String],
) -> Vec<Offer<'a>> {
    let mut others: Vec<(&Material, &Vec<&Row>)> = by_material.iter().collect();
    others.retain(|(offered, _)| !wanted.iter().any(|part| offered.serves(part)));
    others.sort_by_cached_key(|(offered, _)| {
        let is_near = |part: &Material| offered.name == part.name || offered.is_near(part);
        !wanted.iter().take(MOST_OTHER_MATERIALS).any(is_near)
    });

    let plenty = |row: &&Row| (!row.is_offcut, row.free_for(chain).unwrap_or(u32::MAX));
    others
        .into_iter()
        .take(MOST_OTHER_MATERIALS)
        .filter_map(|(_, rows)| rows.iter().copied().max_by_key(plenty))
        .map(Offer::on_rack)
        .collect()
}

impl<'a> Offer<'a> {
    fn on_rack(row: &'a Row) -> Offer<'a> {
        Offer {
            row,
            use_first: true,
        }
    }

    /// As a stock row of a request.
    pub fn written<K: Stocked>(&self, chain: &[String], needs_prices: bool) -> Value {
        let mut row = self.row.clone();
        K::adapt(&mut row);

        let mut fields = Value::from(row.fields());
        let free = row.free_for(chain);
        fields["qty"] = free.map_or("".into(), Value::from);
        fields["use_first"] = self.use_first.into();
        if needs_prices && row.cost.is_none() && free.is_some() && !self.use_first {
            fields["price_unknown"] = true.into();
        }
        fields
    }
}
