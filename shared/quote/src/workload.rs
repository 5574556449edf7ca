//! What each kind of plan takes in stock and in cutting. Sizes are in the job's unit, and cuts in mm.

use kerfline_exports::{Refusal, Timed, saw_passes};
use kerfline_model::linear::{BarLayout, Linear};
use kerfline_model::machine::Machine;
use kerfline_model::nest::{NestLayout, NestOffcut, Nests, Role, cut_length};
use kerfline_model::plan::{ItemCount, Layout};
use kerfline_model::sheet::{Cutting, SheetLayout, Sheets};
use kerfline_model::{Job, Kind, Length};

/// The cutting of one piece, or of the parts that are ordered in one copy of a layout.
#[derive(Clone, Copy, Debug, Default)]
pub struct Work {
    pub cut_mm: f64,
    pub pierces: u64,
    /// Passes of a saw.
    pub cuts: u64,
}

pub trait Quoted: Kind {
    /// Whether its sizes are areas. If not, they are lengths.
    const IS_FLAT: bool = true;

    /// The size of one piece of a stock row. A roll has none.
    fn piece_size(job: &Job<Self>, row: usize) -> Option<f64>;

    /// The size of what the shop keeps from one copy of a layout.
    fn kept_size(job: &Job<Self>, layout: &Layout<Self::Detail>) -> f64;

    fn part_work(job: &Job<Self>, row: usize) -> Work;

    fn layout_work(job: &Job<Self>, layout: &Layout<Self::Detail>) -> Work;

    /// How long the machine takes over the ordered parts of one copy of each layout. `None` if it has no feed.
    fn machine_seconds(
        _job: &Job<Self>,
        _layouts: &[Layout<Self::Detail>],
        _machine: &Machine,
    ) -> Option<Result<Vec<f64>, Refusal>> {
        None
    }

    /// What one copy holds beyond the order.
    fn spares(_layout: &Layout<Self::Detail>) -> &[ItemCount] {
        &[]
    }

    /// The banding's name, and its length on one piece.
    fn banding(_part: &Self::PartShape) -> (Option<&str>, Length) {
        (None, Length::ZERO)
    }

    /// Whether it has pockets, drilling, engraving or bends.
    fn has_operations(_part: &Self::PartShape) -> bool {
        false
    }

    /// The size that the customer receives.
    fn finished_text(job: &Job<Self>, row: usize) -> String {
        Self::part_text(&job.parts[row].shape, job.unit())
    }
}

impl Quoted for Linear {
    const IS_FLAT: bool = false;

    fn piece_size(job: &Job<Linear>, row: usize) -> Option<f64> {
        Some(job.stock[row].shape.length.in_unit(job.unit()))
    }

    fn kept_size(job: &Job<Linear>, layout: &Layout<BarLayout>) -> f64 {
        let lengths = layout.detail.offcuts.iter().map(|offcut| offcut.length);
        lengths.sum::<Length>().in_unit(job.unit())
    }

    fn part_work(_: &Job<Linear>, _: usize) -> Work {
        Work::default()
    }

    fn layout_work(job: &Job<Linear>, layout: &Layout<BarLayout>) -> Work {
        Work {
            cuts: saw_passes(job, layout) as u64,
            ..Work::default()
        }
    }

    fn finished_text(job: &Job<Linear>, row: usize) -> String {
        let part = &job.parts[row].shape;
        let length = Linear::part_text(part, job.unit());
        match part.mitre {
            Some(mitre) => format!("{length}, ends {}", mitre.angles),
            None => length,
        }
    }
}

impl Quoted for Sheets {
    fn piece_size(job: &Job<Sheets>, row: usize) -> Option<f64> {
        Some(area(job, job.stock[row].shape.size))
    }

    fn kept_size(job: &Job<Sheets>, layout: &Layout<SheetLayout>) -> f64 {
        let offcuts = layout.detail.offcuts.iter();
        offcuts.map(|it| area(job, [it.width, it.height])).sum()
    }

    fn part_work(job: &Job<Sheets>, row: usize) -> Work {
        let [width, height] = job.parts[row].shape.size;
        Work {
            cut_mm: 2.0 * (width + height).in_mm(),
            pierces: u64::from(job.rules.cutting == Cutting::Free),
            cuts: 0,
        }
    }

    fn machine_seconds(
        job: &Job<Sheets>,
        layouts: &[Layout<SheetLayout>],
        machine: &Machine,
    ) -> Option<Result<Vec<f64>, Refusal>> {
        let mm_a_minute = machine.cutting.feed?;
        if !machine.is_saw() {
            return Some(Sheets::cutting_seconds(job, layouts, machine));
        }

        let sawing =
            |layout: &Layout<SheetLayout>| 60.0 * layout.detail.cut_length.in_mm() / mm_a_minute;
        Some(Ok(layouts.iter().map(sawing).collect()))
    }

    fn layout_work(job: &Job<Sheets>, layout: &Layout<SheetLayout>) -> Work {
        Work {
            cut_mm: layout.detail.cut_length.in_mm(),
            pierces: work_on(job, &layout.items).pierces,
            cuts: layout.detail.cuts.len() as u64,
        }
    }

    fn banding(panel: &Self::PartShape) -> (Option<&str>, Length) {
        let length = panel.banded_edges().map(|(_, length)| length).sum();
        (panel.banding_name.as_deref(), length)
    }

    fn finished_text(job: &Job<Sheets>, row: usize) -> String {
        Length::sides_text(&job.parts[row].shape.finished, job.unit())
    }
}

impl Quoted for Nests {
    fn piece_size(job: &Job<Nests>, row: usize) -> Option<f64> {
        let blank = &job.stock[row].shape;
        (!blank.is_roll())
            .then(|| blank.outline(0.0).signed_area() / job.unit().millimetres().powi(2))
    }

    /// Spares are the shop's, as its remnants are.
    fn kept_size(job: &Job<Nests>, layout: &Layout<NestLayout>) -> f64 {
        let unit = job.unit();
        let remnant = |it: &NestOffcut| it.path().signed_area().abs() / unit.millimetres().powi(2);
        let spare = |held: &ItemCount| {
            f64::from(held.quantity) * Nests::part_size(&job.parts[held.item].shape, unit)
        };

        let detail = &layout.detail;
        let remnants = detail.offcuts.iter().map(remnant);
        remnants.chain(detail.spares.iter().map(spare)).sum()
    }

    fn part_work(job: &Job<Nests>, row: usize) -> Work {
        let part = &job.parts[row].shape;
        let slits = part.marks.iter().filter(|mark| mark.role == Role::Slit);
        Work {
            cut_mm: cut_length(&part.region, &part.marks),
            pierces: (part.region.contours().count() + slits.count()) as u64,
            cuts: 0,
        }
    }

    /// What common lines save is shared between the ordered parts and the spares.
    fn layout_work(job: &Job<Nests>, layout: &Layout<NestLayout>) -> Work {
        let ordered = work_on(job, &layout.items);
        let all_mm = ordered.cut_mm + work_on(job, &layout.detail.spares).cut_mm;
        let share = ordered.cut_mm / all_mm.max(f64::MIN_POSITIVE);
        Work {
            cut_mm: layout.detail.cut_length.in_mm() * share,
            ..ordered
        }
    }

    fn machine_seconds(
        job: &Job<Nests>,
        layouts: &[Layout<NestLayout>],
        machine: &Machine,
    ) -> Option<Result<Vec<f64>, Refusal>> {
        machine.cutting.feed?;
        let mut ordered = layouts.to_vec();
        for layout in &mut ordered {
            layout.detail.fillers.clear();
        }
        Some(Nests::cutting_seconds(job, &ordered, machine))
    }

    fn spares(layout: &Layout<NestLayout>) -> &[ItemCount] {
        &layout.detail.spares
    }

    fn has_operations(part: &Self::PartShape) -> bool {
        part.marks.iter().any(|mark| mark.role != Role::Slit)
    }
}

/// The work on these pieces, if each were cut alone.
fn work_on<K: Quoted>(job: &Job<K>, items: &[ItemCount]) -> Work {
    let mut all = Work::default();
    for held in items {
        let one = K::part_work(job, held.item);
        all.cut_mm += f64::from(held.quantity) * one.cut_mm;
        all.pierces += u64::from(held.quantity) * one.pierces;
    }
    all
}

fn area(job: &Job<Sheets>, [width, height]: [Length; 2]) -> f64 {
    width.in_unit(job.unit()) * height.in_unit(job.unit())
}
