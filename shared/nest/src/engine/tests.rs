//! The engine's plans pass the independent checker, and its quick structures agree with slow ones.

use fearless_simd::Level;
use kerfline_geometry::{Path, Point, Vertex, direction};
use kerfline_model::Job;
use kerfline_model::nest::Nests;
use kerfline_search::{Search, Unattended};
use serde_json::{Value, json};

use super::probe::SpatialIndex;
use super::shape::{Turn, TurnedShape};
use super::shrink::{Shrinker, Tactic};
use super::valid::{Score, ValidArrangement};
use super::*;

struct Case {
    job: Job<Nests>,
    engine: Engine,
}

impl Case {
    fn new(mut request: Value) -> Case {
        request["unit"] = "mm".into();
        for spacing in ["part_spacing", "edge_spacing"] {
            if request[spacing].is_null() {
                request[spacing] = 0.into();
            }
        }

        Case::of(Job::parse(request).unwrap())
    }

    fn of(job: Job<Nests>) -> Case {
        let shapes = job.parts.iter().map(|part| part.shape.clone());
        let items: Vec<ItemGeometry> = shapes
            .map(|it| ItemGeometry {
                regions: vec![it.region],
                turning: it.turning,
                mirror: it.mirror,
            })
            .collect();

        let stock = StockGeometry {
            blank: job.stock[0].shape.clone(),
            edge_gap: job.rules.edge_spacing.in_mm(),
        };
        Case {
            engine: Engine::new(&items, &[stock], job.rules.part_spacing.in_mm()),
            job,
        }
    }

    fn filled(&self) -> Vec<Pattern> {
        let mut wanted: Vec<u32> = self.job.parts.iter().map(|part| part.quantity).collect();
        let order = (0..wanted.len()).collect::<Vec<_>>();
        let mut patterns = Vec::new();
        while wanted.iter().any(|&count| count > 0) {
            let mut pattern = Pattern::empty(0);
            self.engine
                .fill(&mut pattern, &mut wanted, &order, &mut budget());
            assert!(!pattern.placements.is_empty(), "{wanted:?} are left");
            patterns.push(pattern);
        }

        self.check(&patterns);
        patterns
    }

    fn tightened(&self, search: &Search) -> Vec<Pattern> {
        let least = LowerBound {
            sheets: 1,
            used_length: 0.0,
        };
        let mut budget = Budget::new(search.seconds, &Unattended);
        let mut tightening = Tightening::new(&self.engine, &self.filled(), least, 1, &mut budget);
        while !budget.is_spent() {
            if tightening.run_lap(search, 2_000_000, &mut budget) {
                self.check(&tightening.patterns());
            }
        }
        tightening.patterns()
    }

    fn check(&self, patterns: &[Pattern]) {
        let layouts: Vec<_> = patterns
            .iter()
            .map(|pattern| self.job.nest_layout(0, 1, &pattern.placements, &[]))
            .collect();
        let violations = kerfline_check::nest(&self.job, &layouts, &[]);
        assert!(violations.is_empty(), "{violations:?}");
    }

    fn reach(&self, pattern: &Pattern) -> f64 {
        let end = |placement: &Placement| {
            self.job.parts[placement.item]
                .shape
                .region
                .transformed(placement.motion())
                .bounds()
                .x1
        };
        pattern.placements.iter().map(end).fold(0.0, f64::max)
    }
}

fn budget() -> Budget<'static> {
    Budget::new(1.0, &Unattended)
}

fn rectangles(width: f64, height: f64, quantity: u32) -> Value {
    json!({"kind": "rectangle", "width": width, "height": height, "quantity": quantity})
}

fn polygons(outline: Value, quantity: u32) -> Value {
    json!({"kind": "polygon", "outline": outline, "quantity": quantity})
}

fn with(mut row: Value, name: &str, value: Value) -> Value {
    row[name] = value;
    row
}

/// A star with some edges curved, and perhaps a round hole.
fn random_region(random: &mut Random, size: f64) -> Region {
    let count = if random.chance(0.2) {
        60
    } else {
        5 + random.below(6)
    };

    let has_hole = random.chance(0.4);
    let vertex = |index: usize| {
        let radius = size * (1.0 - random.share() * if count > 20 { 0.05 } else { 0.35 });
        let bulge = if random.chance(0.4) {
            0.4 * random.share() - 0.2
        } else {
            0.0
        };
        Vertex {
            at: (direction(std::f64::consts::TAU * index as f64 / count as f64) * radius)
                .to_point(),
            bulge,
        }
    };

    let outline = Path {
        vertices: (0..count).map(vertex).collect(),
        closed: true,
    };
    Region::new(
        outline,
        has_hole.then(|| Path::circle(Point::ZERO, 0.4 * size)),
    )
}

fn random_case(seed: u64) -> Case {
    let mut random = Random::new(seed);
    let scale = [0.1, 1.0, 30.0][random.below(3)];
    let ring = |points: &[[f64; 2]]| {
        json!(
            points
                .iter()
                .map(|point| point.map(|it| it * scale))
                .collect::<Vec<_>>()
        )
    };

    let stock = match seed % 3 {
        0 => json!({"roll_width": 250.0 * scale}),
        1 => json!({"width": 300.0 * scale, "height": 220.0 * scale}),
        _ => {
            json!({"outline": ring(&[[20., 10.], [420., 0.], [400., 150.], [200., 170.], [180., 330.], [0., 300.]])})
        }
    };

    let stock = with(
        stock,
        "defects",
        json!([ring(&[[150., 90.], [170., 95.], [155., 120.]])]),
    );

    let row = |turning: &str| {
        with(
            with(rectangles(1.0, 1.0, 3), "turning", turning.into()),
            "mirror",
            seed.is_multiple_of(2).into(),
        )
    };
    let part_spacing = [0.0, 0.5, 4.0][random.below(3)] * scale;
    let edge_spacing = [0.0, 0.5, 4.0][random.below(3)] * scale;
    let request = json!({"unit": "mm", "part_spacing": part_spacing, "edge_spacing": edge_spacing, "kerf": 0, "sheets": [stock],
        "typed": (["any", "quarter", "fixed", "any", "half"].map(row))});

    let mut job = Job::<Nests>::parse(request).unwrap();
    for (part, size) in job.parts.iter_mut().zip([65.0, 50.0, 35.0, 20.0, 12.0]) {
        part.shape.region = random_region(&mut random, size * scale);
    }

    Case::of(job)
}

#[test]
fn perfect_fits_take_one_sheet() {
    let frame = with(
        polygons(json!([[0, 0], [300, 0], [300, 300], [0, 300]]), 1),
        "holes",
        json!([[[40, 60], [240, 60], [240, 260], [40, 260]]]),
    );

    let corner = json!([
        [0, 0],
        [4000, 0],
        [4000, 1000],
        [1000, 1000],
        [1000, 3000],
        [0, 3000]
    ]);

    let left_handed = with(
        with(
            polygons(json!([[0, 0], [90, 0], [0, 40]]), 1),
            "turning",
            "fixed".into(),
        ),
        "mirror",
        true.into(),
    );

    for request in [
        json!({"edge_spacing": 19, "part_spacing": 9.5, "sheets": [{"width": 1219.5, "height": 2438.5}], "typed": [rectangles(586.0, 1195.5, 4)]}),
        json!({"sheets": [{"width": 600, "height": 70}], "typed": [polygons(json!([[0, 0], [300, 0], [0, 70]]), 4)]}),
        json!({"sheets": [{"width": 9000, "height": 2500}], "typed": [polygons(json!([[0, 0], [4500, 0], [0, 2500]]), 4)]}),
        json!({"part_spacing": 3, "sheets": [{"width": 300, "height": 300}], "typed": [frame, {"kind": "circle", "diameter": 194, "quantity": 1}]}),
        json!({"sheets": [{"width": 1000, "height": 1000}], "typed": [with(rectangles(1364.0, 50.0, 1), "turning", "any".into())]}),
        json!({"sheets": [{"outline": corner}], "typed": [rectangles(1000.0, 3000.0, 2)]}),
        json!({"sheets": [{"outline": [[0, 0], [90, 0], [90, 40]]}], "typed": [left_handed]}),
    ] {
        assert_eq!(Case::new(request.clone()).filled().len(), 1, "{request}");
    }
}

#[test]
fn a_part_a_hair_too_large_fits_nowhere() {
    for part in [
        rectangles(1000.002, 10.0, 1),
        with(rectangles(1365.0, 50.0, 1), "turning", "any".into()),
    ] {
        let case = Case::new(json!({"sheets": [{"width": 1000, "height": 1000}], "typed": [part]}));
        assert_eq!(case.engine.fit_alone(0, 0, &mut budget()), None);
    }
}

#[test]
fn curved_parts_keep_every_rule_and_never_get_worse() {
    for seed in 0..18 {
        let case = random_case(seed);
        let score =
            |patterns: &[Pattern]| (patterns.len(), case.reach(&patterns[patterns.len() - 1]));
        assert!(
            score(&case.tightened(&Search::unattended(0.05))) <= score(&case.filled()),
            "seed {seed}"
        );
    }
}

#[test]
fn threads_do_not_change_the_plan() {
    let [alone, shared] = [1, 2].map(|threads| {
        random_case(3).tightened(&Search {
            threads,
            ..Search::unattended(0.2)
        })
    });
    assert_eq!(alone, shared);
}

#[test]
fn interlocking_parts_reach_the_shortest_length() {
    let corner = polygons(
        json!([[0, 0], [20, 0], [20, 10], [10, 10], [10, 20], [0, 20]]),
        4,
    );
    let case = Case::new(json!({"sheets": [{"roll_width": 30}], "typed": [corner]}));
    let patterns = case.tightened(&Search::unattended(0.4));
    assert!(
        (case.reach(&patterns[0]) - 40.0).abs() < 0.002,
        "{}",
        case.reach(&patterns[0])
    );
}

#[test]
fn inserting_moves_other_parts_or_gives_up() {
    let typed = [
        rectangles(40.0, 40.0, 2),
        with(rectangles(100.0, 55.0, 1), "turning", "fixed".into()),
    ];
    let case = Case::new(json!({"sheets": [{"width": 100, "height": 100}], "typed": typed}));
    let placement = |x, y| Placement {
        item: 0,
        at: Point::new(x, y),
        degrees: 0.0,
        mirrored: false,
    };

    let pattern = Pattern {
        stock: 0,
        placements: vec![placement(0.0, 0.0), placement(30.0, 50.0)],
    };
    let insert = |pattern, item| {
        case.engine
            .insert(pattern, &[item], PATIENCE, 0, &mut budget())
    };
    let fuller = insert(&pattern, 1).unwrap();
    assert_eq!(fuller.placements.len(), 3);
    case.check(std::slice::from_ref(&fuller));

    assert_eq!(insert(&fuller, 0), None);
}

#[test]
fn a_tilted_shape_is_within_its_rounding_of_the_exact_one() {
    for seed in 0..30 {
        let case = random_case(seed);
        let variants = case.engine.catalogue.variants(0, Detail::Coarse);
        let turn = Turn {
            degrees: 360.0 * Random::new(seed).share(),
            mirrored: seed.is_multiple_of(2),
        };
        let tilted = Placer::new(0)
            .probe
            .tilt(variants.unturned.as_ref().unwrap(), turn);
        let covered = TurnedShape::covered(&variants.template, turn);

        let exact = TurnedShape::exact(&variants.template, turn);
        assert!(tilted.bounds.contains_rect(exact.bounds), "seed {seed}");
        for (own, other) in tilted.edges.iter().zip(&covered.edges) {
            let mut pairs = own.x.iter().zip(other.x).chain(own.y.iter().zip(other.y));
            assert!(
                pairs.all(|(own, other)| (own - other).abs() <= covered.rounding),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn kept_collisions_match_a_rebuild_on_the_plainest_instructions() {
    for seed in 0..6 {
        let case = random_case(seed);
        let mut placer = Placer::new(seed);
        let mut plain = Placer::new(0);
        plain.probe.level = Level::baseline();

        let mut arrangement = case
            .engine
            .arrangement(Detail::Coarse, &case.filled(), &mut placer);
        arrangement.end_rolls();

        let mut attempt = Separation::new(arrangement);
        assert!([0, 1, 2].repeat(6).into_iter().all(|item| attempt.add(
            item,
            &mut placer,
            &mut budget()
        )));
        attempt.run(PATIENCE, &mut placer, &mut Budget::new(0.01, &Unattended));

        let arrangement = &attempt.arrangement;
        let mut rebuilt = Vec::new();
        for (index, body) in arrangement
            .bodies
            .iter()
            .enumerate()
            .filter(|(_, body)| body.item.is_some())
        {
            let mut spatial_index = SpatialIndex::default();
            let beside = arrangement
                .bodies
                .iter()
                .enumerate()
                .filter(|(_, other)| other.sheet == body.sheet);
            for (other, body) in beside {
                spatial_index.add(other, body);
            }

            let losses = [&mut placer, &mut plain].map(|placer| {
                placer.start(Some(index));
                placer
                    .probe
                    .read(
                        &arrangement.bodies,
                        &spatial_index,
                        &body.shape,
                        body.at,
                        f32::INFINITY,
                    )
                    .loss
                    .to_bits()
            });
            assert_eq!(losses[0], losses[1]);

            rebuilt.extend(
                plain
                    .probe
                    .hits
                    .iter()
                    .map(|hit| (index.min(hit.other), index.max(hit.other))),
            );
        }

        let kept: std::collections::BTreeSet<_> = attempt
            .collisions()
            .map(|collision| (collision.first, collision.second))
            .collect();
        assert!(!kept.is_empty());
        assert_eq!(kept, rebuilt.into_iter().collect());
    }
}

#[test]
fn the_only_sheet_is_never_dropped() {
    let case = Case::new(
        json!({"sheets": [{"width": 100, "height": 100}], "typed": [rectangles(30.0, 20.0, 4)]}),
    );
    let arrangement = case
        .engine
        .arrangement(Detail::Coarse, &case.filled(), &mut Placer::new(0));
    let mut line = Shrinker::new(
        ValidArrangement::new(arrangement),
        Score {
            sheets: 1,
            reach: 0.0,
        },
        LEAST_SHRINKS[0],
        1,
    );
    line.use_tactic(Tactic::DropSheet);
    line.run(&mut Budget::new(0.01, &Unattended));
    assert_eq!(line.best.score.sheets, 1);
}
