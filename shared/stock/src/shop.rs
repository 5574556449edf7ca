//! Reads a request together with what it takes from its workspace: `from_stock` and `continues`.
//!
//! The store's rows are written after the request's own in a copy of it, so they are read by the same rules.

use std::collections::BTreeSet;

use kerfline_model::input::MOST_STOCK_ROWS;
use kerfline_model::plan::{PINNED, PlanKind};
use kerfline_model::words::quoted;
use kerfline_model::{Errors, Job, Length, Pointer, Problem, name_key};
use serde_json::Value;

use crate::continuing::{EarlierPlan, chain_of, continue_job};
use crate::kinds::Stocked;
use crate::offers::{Offer, choose_offers, offer_pinned};
use crate::row::{Form, Row, items, with_unit};

/// What a request asks of its workspace, as far as can be seen before it is read.
#[derive(Debug, Default)]
pub struct Wishes {
    pub from_stock: bool,
    pub continues: Option<String>,
    /// The key of every material that it names.
    pub materials: BTreeSet<String>,
}

impl Wishes {
    /// `None` if it asks for nothing.
    pub fn of(kind: PlanKind, request: &Value) -> Option<Wishes> {
        let continues = request["continues"].as_str().map(str::trim);
        let mut wishes = Wishes {
            from_stock: request["from_stock"] == true,
            continues: continues.filter(|id| !id.is_empty()).map(str::to_owned),
            materials: BTreeSet::new(),
        };
        if kind == PlanKind::Load || !(wishes.from_stock || wishes.continues.is_some()) {
            return None;
        }
        wishes.note_materials(request);
        Some(wishes)
    }

    fn note_materials(&mut self, value: &Value) {
        match value {
            Value::Array(list) => list.iter().for_each(|item| self.note_materials(item)),
            Value::Object(fields) => {
                self.materials
                    .extend(value["material"].as_str().map(name_key));
                fields.values().for_each(|item| self.note_materials(item));
            }
            _ => {}
        }
    }
}

/// What was looked up for a request's [`Wishes`].
#[derive(Debug, Default)]
pub struct Shop {
    /// At least the rows of the materials that the request names, and those that name none.
    pub rows: Vec<Row>,
    /// The plan that it continues, then the one which that continued, and so on.
    pub earlier: Vec<EarlierPlan>,
}

impl Shop {
    /// The job, or every problem with the request's form.
    pub fn job<K: Stocked>(&self, mut request: Value) -> Result<Job<K>, Errors> {
        let Some(wishes) = Wishes::of(K::KIND, &request) else {
            return Job::parse(request);
        };
        let mut rows = items(&request[K::STOCK_ROWS]).to_vec();
        let own_count = rows.len();

        let mut own = own_job::<K>(request.clone())?;
        continue_job(&mut own, &self.earlier)?;
        let chain = chain_of::<K>(&self.earlier);
        // A job that goes on, and names no stock, can only mean the store's.
        let from_stock = wishes.from_stock || (own_count == 0 && request["from_stock"].is_null());
        let mut offers = choose_offers(&self.rows, &own, &chain, from_stock);
        offer_pinned::<K>(&self.rows, &mut request, own_count, &chain, &mut offers);
        offers.truncate(MOST_STOCK_ROWS.saturating_sub(own_count));
        if offers.is_empty() && own_count == 0 {
            return Err(nothing_suits(&own, from_stock));
        }

        let needs_prices = request["target"] == "cost";
        rows.extend(
            offers
                .iter()
                .map(|it| it.written::<K>(&chain, needs_prices)),
        );
        request[K::STOCK_ROWS] = rows.into();
        let mut job = Job::<K>::parse(request)
            .map_err(|refusal| blame_store::<K>(refusal, own_count, &offers))?;

        for (stock, Offer { row, .. }) in job.stock[own_count..].iter_mut().zip(&offers) {
            stock.store_row = Some(row.id.clone());
            let lengthwise = row.parent.as_ref().and_then(|parent| parent.lengthwise);
            if let Some(side) = lengthwise.filter(|_| row.grain().is_none()) {
                K::turn_assumed_grain(&mut stock.shape, side);
            }
        }
        if wishes.from_stock && offers.is_empty() {
            let warning = "The store has no free stock that suits these parts.";
            job.settings.warnings.push(warning.to_owned());
        }

        continue_job(&mut job, &self.earlier)?;
        Ok(job)
    }
}

/// The job of the request alone, which may have no stock.
fn own_job<K: Stocked>(mut request: Value) -> Result<Job<K>, Errors> {
    if let Some(fields) = request.as_object_mut() {
        // Pins may lie on the store's rows.
        fields.shift_remove(PINNED);
    }
    let stock = &request[K::STOCK_ROWS];
    if !(stock.is_null() || stock.as_array().is_some_and(Vec::is_empty)) {
        return Job::parse(request);
    }

    let side = Length::mm(1000);
    let form = match K::KIND {
        PlanKind::Linear => Form::Bar(side),
        _ => Form::Rectangle([side, side]),
    };
    let mut stand_in = form.fields(&with_unit);
    stand_in.insert("cost".to_owned(), 0.into());
    request[K::STOCK_ROWS] = vec![Value::from(stand_in)].into();

    let mut job = Job::<K>::parse(request)?;
    job.stock.clear();
    Ok(job)
}

fn nothing_suits<K: Stocked>(job: &Job<K>, from_stock: bool) -> Errors {
    let list = K::STOCK_ROWS;
    let (code, message) = if from_stock {
        let material = job
            .groups()
            .into_keys()
            .next()
            .map(|it| it.text(job.unit()));
        let material = material.filter(|text| !text.is_empty());
        let which = material.map_or("these parts".to_owned(), |text| quoted(&text));
        let message = format!(
            "The store has no free {}s for {which}. Add some with add_stock, or give \"{list}\".",
            K::STOCK_NOUN
        );
        ("out_of_stock", message)
    } else {
        let message = format!("Give \"{list}\" as for the first plan, or set \"from_stock\".");
        ("missing_field", message)
    };
    Problem::invalid(code, Pointer::to(list), message).into()
}

/// A problem with one of the store's rows can't point into the request, or be mended there.
fn blame_store<K: Stocked>(mut refusal: Errors, own_count: usize, offers: &[Offer]) -> Errors {
    let list = Pointer::to(K::STOCK_ROWS);
    for problem in &mut refusal.errors {
        let index = problem.path.index_in(&list);
        if let Some(offer) = index.and_then(|index| offers.get(index.checked_sub(own_count)?)) {
            problem.message = format!("The store's row {}: {}", offer.row.id, problem.message);
            problem.path = Pointer::to("from_stock");
            problem.fix = None;
        }
    }
    refusal
}
