//! A request once it has been read: stock, parts and rules that are known to be valid.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::assumed::Assumption;
use crate::input::Reader;
use crate::load::OrderTotal;
use crate::machine::{Machine, supply};
use crate::material::Material;
use crate::measure::{Amount, Length, Unit};
use crate::plan::{AnyPlan, Layout, LayoutDetail, PINNED, Plan, PlanKind};
use crate::problem::{Errors, Pointer};
use crate::report::DetailLevel;
use crate::sheet::BandingTotal;
use crate::words::counted;

/// One kind of planning: the types and words that set it apart.
pub trait Kind: Clone + Debug + Send + Sync + 'static {
    type Request: Clone + Debug + Default + Serialize + DeserializeOwned + JsonSchema + 'static;
    type Rules: Clone + Debug + Serialize + DeserializeOwned + Send + Sync;
    type StockShape: Clone + Debug + Serialize + DeserializeOwned + Send + Sync;
    type PartShape: Clone + Debug + Serialize + DeserializeOwned + Send + Sync;
    type Detail: LayoutDetail;

    const KIND: PlanKind;
    /// The request's names for its two lists.
    const STOCK_ROWS: &str;
    const PART_ROWS: &str;
    const STOCK_NOUN: &str;
    const PART_NOUN: &str = "part";
    /// As in "8 parts from 4 bars, 72.5% yield".
    const PLACING_WORDS: [&str; 2] = ["from", "yield"];
    /// What [`Kind::stock_size`] measures.
    const SIZE_NOUN: &str;
    const DEFAULT_SEARCH_SECONDS: f64;
    const STRICT_BY_DEFAULT: bool = true;

    const MOST_PIECES: u64 = 20_000;
    /// A field that the service adds to a request. It is not in the schema, and waits in the [`Reader`].
    const ATTACHMENT: Option<&str> = None;

    fn read(request: Self::Request, reader: &mut Reader) -> Job<Self>;

    fn any_plan(plan: Plan<Self>) -> AnyPlan;

    /// A part's length, area or volume, in the request's unit.
    fn part_size(part: &Self::PartShape, unit: Unit) -> f64;

    /// Whether a row asks for as many as fit. Its quantity is then only an upper bound, and none of it is left out.
    fn fills_up(_part: &Self::PartShape) -> bool {
        false
    }

    /// Whether this coordinate of a placement on this stock row can be below 0.
    fn may_be_negative(_job: &Job<Self>, _stock: usize, _field: &str) -> bool {
        false
    }

    /// Fills in what a caller may leave out of a placement of this part.
    fn complete_placement(_part: &Self::PartShape, _unit: Unit, _fields: &mut Map<String, Value>) {}

    /// What pinning keeps of a layout. One from a report has figures too, which its next placements make untrue.
    fn pins_of(_job: &Job<Self>, _stock: usize, given: Self::Detail) -> Self::Detail {
        given
    }

    /// What one copy of a layout takes off a roll, in the request's unit.
    fn roll_length(_job: &Job<Self>, _layout: &Layout<Self::Detail>) -> f64 {
        0.0
    }

    /// The length, area or volume of the stock that one copy of a layout uses.
    fn stock_size(job: &Job<Self>, layout: &Layout<Self::Detail>) -> f64;

    /// A stock row's size for people: "6000", "2440 × 1220".
    fn stock_text(stock: &Self::StockShape, unit: Unit) -> String;

    /// Some pieces of a stock row, for a sentence: "2 bars of 6000".
    fn stock_count_text(stock: &Self::StockShape, count: u32, unit: Unit) -> String {
        let pieces = counted(count, Self::STOCK_NOUN);
        format!("{pieces} of {}", Self::stock_text(stock, unit))
    }

    /// The most that a stock row measures along any one side. A roll gives its width.
    fn longest_side(stock: &Self::StockShape) -> Length;

    fn part_text(part: &Self::PartShape, unit: Unit) -> String;

    /// The job that follows once this one has these layouts, where a request chains several.
    fn next_step(_job: &Job<Self>, _layouts: &[Layout<Self::Detail>]) -> Option<Job<Self>> {
        None
    }

    /// The stock that these layouts take, for a summary: "4 bars".
    fn stock_used_text(_job: &Job<Self>, layouts: &[Layout<Self::Detail>]) -> String {
        let count: u64 = layouts.iter().map(|layout| u64::from(layout.count)).sum();
        counted(count, Self::STOCK_NOUN)
    }

    /// The last phrase of a summary, where the layouts make more than was asked for.
    fn extras_text(_layouts: &[Layout<Self::Detail>]) -> Option<String> {
        None
    }

    /// Phrases for a summary, before its verdict.
    fn remarks(_job: &Job<Self>, _layouts: &[Layout<Self::Detail>]) -> Vec<String> {
        Vec::new()
    }

    /// What any plan with these layouts must warn of, whoever made it.
    fn warnings(_job: &Job<Self>, _layouts: &[Layout<Self::Detail>]) -> Vec<String> {
        Vec::new()
    }

    fn order_totals(_job: &Job<Self>, _layouts: &[Layout<Self::Detail>]) -> Vec<OrderTotal> {
        Vec::new()
    }

    fn banding_totals(_job: &Job<Self>, _layouts: &[Layout<Self::Detail>]) -> Vec<BandingTotal> {
        Vec::new()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Job<K: Kind> {
    pub settings: Settings,
    pub rules: K::Rules,
    /// In the request's order, as are `parts`.
    pub stock: Vec<Stock<K::StockShape>>,
    pub parts: Vec<Part<K::PartShape>>,
    /// Layouts whose placements must stay. Their pieces and their stock count among the job's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pinned: Vec<Layout<K::Detail>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    pub unit: Unit,
    pub name: Option<String>,
    pub strict: bool,
    pub copies: u32,
    /// The search budget for each step of the request.
    pub search_seconds: f64,
    pub detail: DetailLevel,
    /// Where this step is in the request: the root, but for the later steps of a chain.
    pub path: Pointer,
    /// The defaults that shape this step.
    pub assumed: Vec<Assumption>,
    /// What the caller may have overlooked.
    pub warnings: Vec<String>,
    /// The machine that the job is planned for, as it was then.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub machine: Option<Box<Machine>>,
    /// The ids of the plans that the job goes on from, the latest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub continues: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stock<S> {
    pub shape: S,
    /// `None` is unlimited. The count is shared by all the materials that the row serves.
    pub available: Option<u32>,
    /// Where a fix sets the count, under the name that the caller used.
    pub count_path: Pointer,
    /// Pieces that the request counts but `available` doesn't, because they are pinned or already cut.
    #[serde(default)]
    pub set_aside: u32,
    pub label: Option<String>,
    pub cost: Option<Amount>,
    /// The caller has said that it has no price yet, so a plan's cost leaves it out.
    pub is_price_unknown: bool,
    pub use_first: bool,
    pub material: Material,
    /// Where to find it in the shop.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    /// Its id in the workspace's store, if it came from there and not from the request.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub store_row: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part<P> {
    pub shape: P,
    /// The quantity, with `copies` applied. It is 0 where every piece is pinned or already cut.
    pub quantity: u32,
    pub label: Option<String>,
    pub material: Material,
    /// The row in the request.
    pub path: Pointer,
    /// What it belongs to in a quote, such as a cabinet or a customer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// Set only where the job continues an earlier plan.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub carried: Option<Carried>,
}

impl<P> Part<P> {
    /// The pieces that earlier plans have cut, which `quantity` leaves out.
    pub fn already_cut(&self) -> u32 {
        let carried = self.carried.as_ref();
        carried.map_or(0, |carried| carried.cut_pieces.len() as u32)
    }

    /// What its pieces' labels count, in the order of the layouts: the 3 of "3 of 4". Cut pieces keep their numbers.
    pub fn piece_numbers(&self) -> impl Iterator<Item = u32> {
        let carried = self.carried.as_ref();
        (1..).filter(move |number| carried.is_none_or(|it| !it.cut_pieces.contains(number)))
    }
}

/// What a part row keeps from the plans that its job continues.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Carried {
    /// The number on its labels, from 1.
    pub number: u32,
    /// The pieces that those plans have cut, by their [numbers](Part::piece_numbers).
    pub cut_pieces: BTreeSet<u32>,
}

/// The schemas for cutting let the stock be left out, since the service may add the store's before this reads them.
fn require_stock<K: Kind>(request: &Value, reader: &mut Reader) {
    if K::KIND == PlanKind::Load || !request.is_object() {
        return;
    }

    let list = K::STOCK_ROWS;
    let code = match &request[list] {
        Value::Null => "missing_field",
        Value::Array(rows) if rows.is_empty() => "too_few",
        _ => return,
    };
    let message =
        format!("\"{list}\" is required. Give a list of at least 1 row, or set \"from_stock\".");
    reader.refuse(code, Pointer::to(list), message);
}

impl<K: Kind> Job<K> {
    /// The job, or every problem with the request's form.
    pub fn parse(request: Value) -> Result<Job<K>, Errors> {
        let mut job = Job::parse_with(request, Reader::default())?;
        let near_misses = job.near_misses();
        job.settings.warnings.extend(near_misses);
        Ok(job)
    }

    pub(crate) fn parse_with(mut request: Value, mut reader: Reader) -> Result<Job<K>, Errors> {
        reader.attachment = K::ATTACHMENT
            .and_then(|name| request.as_object_mut()?.shift_remove(name))
            .into();

        let pinned = request.get(PINNED).and_then(Value::as_array).cloned();
        let machine = supply(K::KIND, &mut request, &mut reader);
        require_stock::<K>(&request, &mut reader);
        let request = reader.shaped(request, &Pointer::ROOT)?;
        let mut job = K::read(request, &mut reader);
        if let Some(machine) = machine {
            machine.enter_in(&mut job.settings);
        }
        job.settings.assumed.extend(reader.take_assumed());
        for part in job.parts.iter_mut().filter(|it| !K::fills_up(&it.shape)) {
            part.quantity = part.quantity.saturating_mul(job.settings.copies);
        }

        let pieces = job.pieces();
        let most = K::MOST_PIECES;
        if pieces > most {
            let message = format!(
                "The request asks for {pieces} pieces; the limit is {most}. Split it into smaller ones."
            );
            reader.refuse("over_limit", Pointer::to(K::PART_ROWS), message);
        }
        let mut job = reader.finish(job)?;

        let pinned = pinned.into_iter().flatten();
        let pinned = pinned.filter_map(|layout| layout.as_object().cloned());
        job.pinned = job.read_pinned(pinned.collect())?;
        Ok(job)
    }

    pub fn unit(&self) -> Unit {
        self.settings.unit
    }

    pub fn stock_path(&self, row: impl std::fmt::Display) -> Pointer {
        self.settings.path.join(K::STOCK_ROWS).join(row)
    }

    /// Whether a stock row is used before new stock, and is free in the objective. Where every row is `use_first`, all count as new.
    pub fn is_on_rack(&self, row: usize) -> bool {
        self.stock[row].use_first && self.stock.iter().any(|other| !other.use_first)
    }

    /// How many pieces the request asks for. Rows that only fill up ask for none.
    pub fn pieces(&self) -> u64 {
        let asked = self.parts.iter().filter(|part| !K::fills_up(&part.shape));
        asked.map(|part| u64::from(part.quantity)).sum()
    }

    /// The part rows that may share stock. Rows with nothing left to place are in none.
    pub fn groups(&self) -> BTreeMap<&Material, Vec<usize>> {
        let mut groups: BTreeMap<&Material, Vec<usize>> = BTreeMap::new();
        for (row, part) in self.parts.iter().enumerate() {
            if part.quantity > 0 || K::fills_up(&part.shape) {
                groups.entry(&part.material).or_default().push(row);
            }
        }
        groups
    }

    /// The number on a part's labels: its row as people count, unless it keeps an earlier plan's.
    pub fn part_number(&self, row: usize) -> usize {
        let carried = self.parts.get(row).and_then(|part| part.carried.as_ref());
        carried.map_or(row + 1, |carried| carried.number as usize)
    }

    /// A part's label, or else its number.
    pub fn part_name(&self, row: usize) -> String {
        self.parts
            .get(row)
            .and_then(|part| part.label.clone())
            .unwrap_or_else(|| format!("#{}", self.part_number(row)))
    }
}
