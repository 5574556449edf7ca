//! Sorts a model's solids by what they are cut from, and counts equal ones together.
//!
//! A solid's skin is seen along a few directions (`view`). Where it is more than an extrusion, its shadow is divided
//! into cells (`relief`), whose floors become pockets and drilling (`operations`). That gives the ways in which the
//! solid could be cut (`options`), and the rest of the model decides between them (`stock`).

mod ends;
mod folds;
mod groups;
mod operations;
mod options;
mod patches;
mod projection;
mod relief;
mod shapes;
mod stock;
#[cfg(test)]
mod thread_tests;
mod view;
mod warnings;

use std::collections::HashMap;
use std::rc::Rc;

pub(crate) use ends::{Ends, Mitre};
pub(crate) use groups::Group;
use groups::grouped;
use kerfline_cad::{CadResult, ErrorKind};
use options::Options;
pub(crate) use shapes::{Bar, Flat, is_like, is_rectangle};
use stock::{Blank, Stock};
pub(crate) use warnings::listed;

use crate::body::Body;
use crate::kernel::Kernel;
use crate::model::Model;
use crate::skin::Skin;

/// A model's solids, each with the ways in which it could be cut.
pub(crate) struct Survey {
    solids: Vec<(String, Rc<Options>)>,
    /// One millimetre in the model's unit.
    millimetre: f64,
    tolerance: f64,
}

pub(crate) struct Blanks {
    pub rectangles: Vec<Group<Flat>>,
    /// The flat parts that are not rectangles.
    pub shaped: Vec<Group<Flat>>,
    pub bars: Vec<Group<Bar>>,
    /// The names of the other solids: those of no known kind, and those that are too intricate.
    pub unclassified: Vec<String>,
    /// What the flat parts need besides their operations.
    pub flat_warnings: Vec<String>,
    /// What the bars need besides sawing.
    pub bar_warning: Option<String>,
}

impl Survey {
    /// Parts that differ by less than `tolerance` are equal.
    pub fn of(kernel: &mut Kernel, model: &Model, tolerance: f64) -> CadResult<Survey> {
        let millimetre = 1.0 / model.unit.millimetres();
        let mut examine = |body: &Body| {
            let skin = Skin::of(kernel, body, millimetre);
            match skin.and_then(|skin| Options::of(kernel, &skin, millimetre)) {
                Err(cause) if cause.kind == ErrorKind::KernelNotReady => Err(cause),
                options => Ok(Rc::new(options.unwrap_or_default())),
            }
        };

        // A part that an assembly uses many times is examined once.
        let mut examined: HashMap<_, Rc<Options>> = HashMap::new();
        let mut solids = Vec::new();
        for body in &model.bodies {
            let options = match body.handle().and_then(|shape| examined.get(&shape)) {
                Some(known) => Rc::clone(known),
                None => examine(body)?,
            };
            examined.extend(body.handle().map(|shape| (shape, Rc::clone(&options))));
            solids.push((body.name.clone(), options));
        }

        Ok(Survey {
            solids,
            millimetre,
            tolerance,
        })
    }

    /// Each solid from the sheet or the bar that suits it.
    pub fn blanks(&self) -> Blanks {
        let all = self.solids.iter().map(|(_, options)| options.as_ref());
        let stock = Stock::of(all, self.tolerance, self.millimetre);
        self.sorted(|options| stock.blank(options))
    }

    /// Each solid from a sheet if it can be, however narrow it is.
    pub fn blanks_from_sheets(&self) -> Blanks {
        self.sorted(|options| options.flats.first().cloned().map(Blank::Flat))
    }

    fn sorted(&self, blank_of: impl Fn(&Options) -> Option<Blank>) -> Blanks {
        let mut flats = Vec::new();
        let mut bars = Vec::new();
        let mut unclassified = Vec::new();
        for (name, options) in &self.solids {
            match blank_of(options) {
                Some(Blank::Flat(flat)) => flats.push((name.as_str(), flat)),
                Some(Blank::Bar(bar)) => bars.push((name.as_str(), bar)),
                None => unclassified.push(name.clone()),
            }
        }

        let flat_warnings = warnings::of_flats(&flats);
        let bar_warning = warnings::of_bars(&bars);
        let (rectangles, shaped) = grouped(flats, self.tolerance)
            .into_iter()
            .partition(|group| is_rectangle(&group.blank.region));
        Blanks {
            rectangles,
            shaped,
            bars: grouped(bars, self.tolerance),
            unclassified,
            flat_warnings,
            bar_warning,
        }
    }
}

impl Blanks {
    /// The shaped parts, then the rectangles.
    pub fn flats(&self) -> impl Iterator<Item = &Group<Flat>> {
        self.shaped.iter().chain(&self.rectangles)
    }
}
