//! The role of each pen, as far as the caller, the layers' names and the styles of line tell it.

use std::collections::{BTreeMap, HashMap};

use kerfline_drawing::{Drawing, Program};
use kerfline_model::nest::Role;
use kerfline_model::words::{nearest, quoted};
use kerfline_render::picture::hex;

use super::artwork::{Artwork, Pen, Style};
use crate::layer_names::LayerName;
use crate::selection::ChosenLayers;

/// The name in `roles` for a rectangle round the parts.
pub(super) const BORDER: &str = "border";
/// The name in `roles` for the rectangle that Boxes.py draws to check sizes against.
pub(super) const SCALE_BAR: &str = "scale_bar";
/// The name in `roles` for cut lines that lie on a part and enclose nothing.
pub(super) const OPEN: &str = "open";
/// The name in `roles` for the outer circle of a ring round a small hole.
pub(super) const COUNTERBORE: &str = "counterbore";
/// The name in `roles` for words that are drawn as holes.
pub(super) const LETTERING: &str = "lettering";
const STYLE_NAMES: [(Style, &str); 4] = [
    (Style::Dashed, "dashed"),
    (Style::Centre, "centre"),
    (Style::Filled, "filled"),
    (Style::Text, "text"),
];
const MOST_LISTED_LAYERS: usize = 200;
const MOST_LISTED_COLOURS: usize = 50;
const MOST_UNUSED_NAMES: usize = 50;

/// Roles by the name of a layer, a colour as "#rrggbb", or a style of line.
pub type Roles = BTreeMap<String, Role>;

/// Why a pen has its role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Basis {
    Caller,
    Hidden,
    NotChosen,
    LayerName,
    /// The program that wrote the file gives its colour this meaning.
    Program,
    Style,
    /// Its lines are the outermost ones, or are drawn like them.
    Place,
    /// It is blue within black, as generators of boxes draw their holes.
    Custom,
    /// Nothing tells.
    Guess,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Verdict {
    pub role: Role,
    pub basis: Basis,
}

impl Verdict {
    pub const UNKNOWN: Verdict = Verdict::new(Role::Engrave, Basis::Guess);

    pub const fn new(role: Role, basis: Basis) -> Verdict {
        Verdict { role, basis }
    }
}

fn style_name(pen: &Pen) -> Option<&'static str> {
    let style = match pen.style {
        Style::Plain if pen.is_solid => Style::Filled,
        style => style,
    };
    let (_, name) = STYLE_NAMES.iter().find(|(known, _)| *known == style)?;
    Some(name)
}

/// The name as it is compared.
fn plain(name: &str) -> String {
    match name.trim().to_lowercase() {
        name if name == "center" => "centre".to_owned(),
        name => name,
    }
}

/// The caller's roles.
pub(super) struct GivenRoles<'a> {
    as_written: &'a Roles,
    by_plain_name: HashMap<String, Role>,
}

impl<'a> GivenRoles<'a> {
    pub fn new(roles: &'a Roles) -> GivenRoles<'a> {
        GivenRoles {
            as_written: roles,
            by_plain_name: roles
                .iter()
                .map(|(name, role)| (plain(name), *role))
                .collect(),
        }
    }

    pub fn get(&self, plain_name: &str) -> Option<Role> {
        self.by_plain_name.get(plain_name).copied()
    }

    pub fn has_layer(&self, name: &str) -> bool {
        self.get(&plain(name)).is_some()
    }

    /// A warning for each name that nothing in the drawing goes by. One set of roles may serve many files, so this is
    /// no error.
    pub fn unused(&self, drawing: &Drawing, artwork: &Artwork) -> Vec<String> {
        let layers = drawing.layers.iter().map(|layer| layer.name.clone());
        let colours = artwork.pens.iter().map(|pen| hex(pen.colour));
        let others = STYLE_NAMES.map(|(_, name)| name).into_iter().chain([
            BORDER,
            SCALE_BAR,
            OPEN,
            COUNTERBORE,
            LETTERING,
        ]);
        let known: HashMap<String, String> = layers
            .chain(colours)
            .chain(others.map(str::to_owned))
            .map(|name| (plain(&name), name))
            .collect();

        let warning = |name: &String| {
            let mut names: Vec<&str> = known.values().map(String::as_str).collect();
            names.sort_unstable();
            let advice = nearest(name, names)
                .map(|near| format!(" The nearest is {}.", quoted(near)))
                .unwrap_or_default();
            format!(
                "{} in \"roles\" is no layer, colour or line type of this file, and changed nothing.{advice}",
                quoted(name)
            )
        };
        self.as_written
            .keys()
            .filter(|name| !known.contains_key(&plain(name)))
            .take(MOST_UNUSED_NAMES)
            .map(warning)
            .collect()
    }

    /// Each pen's given role. Where several names fit a pen, the one that covers least of the drawing wins.
    fn of_pens(&self, drawing: &Drawing, artwork: &Artwork) -> Vec<Option<Role>> {
        if self.by_plain_name.is_empty() {
            return vec![None; artwork.pens.len()];
        }

        let names = |pen: &Pen| {
            let layer = plain(&drawing.layers[pen.layer].name);
            let style = style_name(pen).map(str::to_owned);
            style.into_iter().chain([layer, hex(pen.colour)])
        };
        let mut coverage: HashMap<String, Coverage> = HashMap::new();
        for pen in &artwork.pens {
            for name in names(pen) {
                let covered = coverage.entry(name).or_default();
                covered.pens += 1;
                covered.has_plain_lines |= style_name(pen).is_none();
            }
        }

        let role_of = |pen: &Pen| {
            let fitting = names(pen).filter_map(|name| {
                let role = self.get(&name)?;
                let covered = coverage.get(&name)?;
                // To cut a layer is to cut its outlines, and not the bend lines and words among them.
                let is_spared = role == Role::Cut
                    && style_name(pen).is_some_and(|style| style != name)
                    && (covered.has_plain_lines || pen.style == Style::Text);
                (!is_spared).then_some((covered.pens, role))
            });
            fitting.min_by_key(|(pens, _)| *pens).map(|(_, role)| role)
        };
        artwork.pens.iter().map(role_of).collect()
    }
}

#[derive(Default)]
struct Coverage {
    pens: usize,
    has_plain_lines: bool,
}

/// Each pen's role, or [`Verdict::UNKNOWN`] where only the place of its lines can tell.
pub(super) fn stated_roles(
    drawing: &Drawing,
    artwork: &Artwork,
    names: &[LayerName],
    chosen: &ChosenLayers,
    given: &GivenRoles,
) -> Vec<Verdict> {
    let named: Vec<Option<Role>> = names.iter().map(LayerName::role).collect();
    let mut has_plain_lines = vec![false; names.len()];
    for pen in artwork.pens.iter().filter(|pen| pen.style == Style::Plain) {
        has_plain_lines[pen.layer] = true;
    }

    let stated = |pen: &Pen| {
        let is_cut_as_drawn = pen.style != Style::Text && !has_plain_lines[pen.layer];
        match (named[pen.layer], pen.style) {
            _ if !drawing.layers[pen.layer].visible => Verdict::new(Role::Ignore, Basis::Hidden),
            (Some(Role::Bend), Style::Text) => Verdict::new(Role::Ignore, Basis::LayerName),
            (Some(role), _) if role != Role::Cut => Verdict::new(role, Basis::LayerName),
            _ if !chosen.0[pen.layer] => Verdict::new(Role::Ignore, Basis::NotChosen),
            (Some(_), style) if style == Style::Plain || is_cut_as_drawn => {
                Verdict::new(Role::Cut, Basis::LayerName)
            }
            _ => by_program(drawing, pen).unwrap_or(by_style(pen.style)),
        }
    };

    let pens = artwork.pens.iter().zip(given.of_pens(drawing, artwork));
    pens.map(|(pen, given)| match given {
        Some(role) => Verdict::new(role, Basis::Caller),
        None => stated(pen),
    })
    .collect()
}

fn by_style(style: Style) -> Verdict {
    match style {
        Style::Plain => Verdict::UNKNOWN,
        Style::Dashed | Style::Centre => Verdict::new(Role::Bend, Basis::Style),
        Style::Filled | Style::Text => Verdict::new(Role::Engrave, Basis::Style),
    }
}

/// Boxes.py cuts outlines in black and holes in blue, etches in green and cyan, and annotates in red.
fn by_program(drawing: &Drawing, pen: &Pen) -> Option<Verdict> {
    if drawing.program != Some(Program::BoxesPy) {
        return None;
    }

    let role = match (pen.colour, pen.style) {
        ([0, 0, 0 | 255], Style::Plain) => Role::Cut,
        ([0, 255, 0 | 255], _) => Role::Engrave,
        ([255, 0, 0], _) => Role::Ignore,
        _ => return None,
    };
    Some(Verdict::new(role, Basis::Program))
}

/// The role of each layer, colour and style. One that has several roles is listed with that of its plain lines, and
/// as cut if any of those are.
pub(super) fn listed_roles(drawing: &Drawing, artwork: &Artwork, verdicts: &[Verdict]) -> Roles {
    let mut pens: Vec<(&Pen, Role)> = artwork
        .pens
        .iter()
        .zip(verdicts.iter().map(|verdict| verdict.role))
        .collect();
    pens.sort_by_key(|(pen, role)| (style_name(pen).is_some(), *role));

    let first_of_each = |name: &dyn Fn(&Pen) -> Option<String>, most: usize| {
        let mut roles = Roles::new();
        for (pen, role) in &pens {
            if let Some(name) = name(pen).filter(|_| roles.len() < most) {
                roles.entry(name).or_insert(*role);
            }
        }
        roles
    };

    let mut roles = first_of_each(&|pen| style_name(pen).map(str::to_owned), usize::MAX);
    roles.extend(first_of_each(
        &|pen| Some(hex(pen.colour)),
        MOST_LISTED_COLOURS,
    ));
    roles.extend(first_of_each(
        &|pen| Some(drawing.layers[pen.layer].name.clone()),
        MOST_LISTED_LAYERS,
    ));
    roles
}
