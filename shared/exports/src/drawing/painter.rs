//! Turns views into pictures: first the shapes, then whatever words and numbers there is room for.

use std::collections::HashMap;
use std::rc::Rc;

use kerfline_geometry::Region;
use kerfline_model::nest::ShapedPart;
use kerfline_model::sheet::Edges;
use kerfline_model::{Job, Unit};
use kerfline_render::Font;
use kerfline_render::picture::{Anchor, Mark, Paint, Picture};
use kurbo::{Affine, Insets, Point, Rect, Shape, Size};

use super::canvas::{Canvas, FOOTNOTE_HEIGHT};
use super::captions::{CLOSE_MARGIN, Caption, CaptionText, WIDE_MARGIN};
use super::enlarging::{self, CrowdedSpot};
use super::ink::{self, ENGRAVING, OUTLINE, SAW_LINE};
use super::occupancy::Occupancy;
use super::rulers::{GUTTERS, rulers};
use super::{Element, Form, Role, Style, View};
use crate::kinds::Presented;
use crate::text;

const TITLE_FONT: Font = Font::regular(8.0);
const TITLE_HEIGHT: f64 = 11.0;
const BANDING_WIDTH: f64 = 1.6;
/// The room for words in a shaped part, in radii of the largest circle within it.
const ROOM_IN_A_CIRCLE: Size = Size::new(1.9, 1.4);

/// Keeps what the layouts of one plan have in common.
pub(crate) struct Painter {
    unit: Unit,
    parts: Vec<CaptionText>,
    /// Captions already fitted, by their room and margin in tenths of a point.
    captions: HashMap<(Role, [u32; 3]), Option<Rc<Caption>>>,
    /// Shaped parts already drawn, by the bits of their scale.
    stencils: HashMap<(Role, u64), Rc<[Mark]>>,
    /// The centre and radius of the largest circle within each shaped part.
    circles: HashMap<Role, (Point, f64)>,
}

impl Painter {
    pub fn new<K: Presented>(job: &Job<K>) -> Painter {
        let words = job
            .parts
            .iter()
            .enumerate()
            .map(|(item, part)| CaptionText {
                number: text::part_number(job, item),
                name: part.label.clone().unwrap_or_default(),
                size: if K::SIZES_ON_PARTS {
                    K::part_text(&part.shape, job.unit())
                } else {
                    String::new()
                },
            });

        Painter {
            unit: job.unit(),
            parts: words.collect(),
            captions: HashMap::new(),
            stencils: HashMap::new(),
            circles: HashMap::new(),
        }
    }

    /// The whole view within `room`; and given a room for them, enlargements of what it was too small to number.
    pub fn paint(
        &mut self,
        view: &View,
        room: Size,
        enlarged_room: Option<Size>,
    ) -> (Picture, Vec<Picture>) {
        let gutters = gutters_of(view);
        let inside = room - gutters.size();
        let whole = view.stock.inflate(view.overhang.x, view.overhang.y);
        let scale = (inside.width / view.reach.width).min(inside.height / view.reach.height);
        let (picture, crowded) = self.draw_window(view, &view.title, whole, scale);
        let Some(room) = enlarged_room.filter(|_| view.style == Style::Sheet) else {
            return (picture, Vec::new());
        };

        let (times, windows) = enlarging::windows(&crowded, whole, scale, room - gutters.size());
        let enlarged = windows.iter().enumerate().map(|(index, window)| {
            let title = format!("Detail {} of {}, {times} times", index + 1, windows.len());
            self.draw_window(view, &title, *window, scale * times).0
        });
        (picture, enlarged.collect())
    }

    fn draw_window(
        &mut self,
        view: &View,
        title: &str,
        window: Rect,
        scale: f64,
    ) -> (Picture, Vec<CrowdedSpot>) {
        let gutters = gutters_of(view);
        let top = gutters.y0 + if title.is_empty() { 0.0 } else { TITLE_HEIGHT };
        let frame = Rect::from_origin_size((gutters.x0, top), window.size() * scale);
        let to_page = Affine::new([
            scale,
            0.0,
            0.0,
            -scale,
            frame.x0 - window.x0 * scale,
            top + window.y1 * scale,
        ]);

        let mut canvas = Canvas {
            to_page,
            frame,
            taken: Occupancy::within(frame),
            marks: Vec::new(),
            crowded: Vec::new(),
        };
        for element in &view.elements {
            self.draw_shape(element, &mut canvas);
        }

        let cuts = view
            .cuts
            .iter()
            .map(|cut| to_page * *cut)
            .filter(|cut| cut.bounding_box().overlaps(frame));
        canvas
            .marks
            .extend(cuts.map(|cut| ink::line(cut.p0, cut.p1, SAW_LINE)));

        let is_overview = window.contains_rect(view.stock);
        if !is_overview {
            canvas.marks = vec![Mark::Clipped(canvas.marks, frame)];
        }

        canvas.route(&view.travel, &view.starts);

        let margin = if is_overview || view.cuts.is_empty() {
            CLOSE_MARGIN
        } else {
            WIDE_MARGIN
        };
        for element in view.elements.iter().rev() {
            self.draw_caption(element, view.style, margin, &mut canvas);
        }

        canvas.number_cuts(&view.cuts, is_overview);
        for (at, letter) in &view.markers {
            canvas.marker(to_page * *at, letter);
        }

        canvas.footnotes(&view.footnotes);

        if view.style != Style::Bar {
            canvas
                .marks
                .extend(rulers(window, view.stock, to_page, self.unit));
        }
        if !title.is_empty() {
            canvas.marks.push(Mark::Text(ink::text(
                title,
                (frame.x0, TITLE_FONT.size),
                Anchor::Start,
                TITLE_FONT,
            )));
        }

        let width = (frame.x1 + gutters.x1).max(frame.x0 + TITLE_FONT.width(title));
        let picture = Picture {
            size: Size::new(width, frame.y1 + gutters.y1),
            marks: canvas.marks,
        };
        (picture, canvas.crowded)
    }

    fn draw_shape(&mut self, Element { role, form }: &Element, canvas: &mut Canvas) {
        let paint = ink::paint_of(role);
        let to_page = canvas.to_page;
        match form {
            Form::Outline(path) | Form::Mitred(path, _) => canvas
                .marks
                .push(Mark::Shape(ink::curves([path], to_page), paint)),
            Form::ShapedPart(piece, motion, _) => {
                let scale = to_page.as_coeffs()[0];
                let stencil = self.stencils.entry((role.clone(), scale.to_bits()));
                let stencil = stencil
                    .or_insert_with(|| stencil_of(piece, scale, paint))
                    .clone();
                canvas.marks.push(Mark::Copy(
                    stencil,
                    to_page * *motion * Affine::scale(1.0 / scale),
                ));
            }
            Form::Block(area) | Form::Panel { area, .. } => {
                let area = to_page.transform_rect_bbox(*area);
                if area.overlaps(canvas.frame) {
                    canvas.marks.push(Mark::Rectangle(area, paint));
                    if let Form::Panel { banding, .. } = form {
                        canvas
                            .marks
                            .extend(ink::banding(area, *banding, banding_width(area)));
                    }
                }
            }
        }
    }

    /// Call it for the front element first, since one behind may find its middle taken.
    fn draw_caption(&mut self, element: &Element, style: Style, margin: Size, canvas: &mut Canvas) {
        let whole = canvas.to_page.transform_rect_bbox(self.room_in(element));
        let is_banded =
            matches!(element.form, Form::Panel { banding, .. } if banding != Edges::default());
        let inset = if is_banded {
            -2.0 * banding_width(whole)
        } else {
            0.0
        };
        let room = whole.inset(inset).intersect(canvas.frame);
        if room.is_zero_area() {
            return;
        }

        let tenths = [room.width(), room.height(), margin.width].map(|side| (side * 10.0) as u32);
        let key = (element.role.clone(), tenths);
        let fitted = || {
            Some(Rc::new(
                words(&self.parts, &element.role)?.fitted(room.size(), margin)?,
            ))
        };
        let caption = self.captions.entry(key).or_insert_with(fitted);

        match (caption, element.role.item()) {
            (Some(caption), Some(_))
                if style == Style::Load && !canvas.is_free(caption, room.center()) =>
            {
                let words = words(&self.parts, &element.role);
                canvas.write_where_visible(words.and_then(|it| it.bare_number(room.size())), room);
            }
            (Some(caption), _) => canvas.write(caption, room.center()),
            (None, Some(item)) => {
                canvas.mark_crowded(room.center(), self.parts[item].enlargement_for(room.size()))
            }
            (None, None) => {}
        }

        if let Some(side) = element.form.grain() {
            canvas.grain(room, text::arrow(side));
        }

        if style == Style::Load {
            canvas.taken.take(room);
        }
    }

    fn room_in(&mut self, Element { role, form }: &Element) -> Rect {
        match form {
            Form::Block(area) | Form::Panel { area, .. } | Form::Mitred(_, area) => *area,
            Form::Outline(drum) if matches!(role, Role::Part(_)) => {
                let bounds = drum.bounds();
                Rect::from_center_size(bounds.center(), ROOM_IN_A_CIRCLE * bounds.width() / 2.0)
            }
            Form::Outline(path) if matches!(role, Role::Offcut(_)) => {
                let (centre, radius) = Region::new(path.clone(), []).deepest_point();
                Rect::from_center_size(centre, ROOM_IN_A_CIRCLE * radius)
            }
            Form::Outline(_) => Rect::ZERO,
            Form::ShapedPart(piece, motion, _) => {
                let (centre, radius) = *self
                    .circles
                    .entry(role.clone())
                    .or_insert_with(|| piece.region.deepest_point());
                Rect::from_center_size(*motion * centre, ROOM_IN_A_CIRCLE * radius)
            }
        }
    }
}

fn gutters_of(view: &View) -> Insets {
    if view.style == Style::Bar {
        let mut gutters = Insets::uniform(OUTLINE.width);
        if !view.footnotes.is_empty() {
            gutters.y1 += FOOTNOTE_HEIGHT;
        }
        gutters
    } else {
        GUTTERS
    }
}

fn banding_width(panel: Rect) -> f64 {
    (panel.size().min_side() / 16.0).min(BANDING_WIDTH)
}

fn words(parts: &[CaptionText], role: &Role) -> Option<CaptionText> {
    match role {
        Role::Part(item) => Some(parts[*item].clone()),
        Role::Spare(item) => Some(CaptionText {
            name: "spare".into(),
            ..parts[*item].clone()
        }),
        Role::Offcut(size) => Some(CaptionText {
            number: String::new(),
            name: "offcut".into(),
            size: size.clone(),
        }),
        Role::Packed(_, number) => Some(CaptionText {
            number: number.clone(),
            name: String::new(),
            size: String::new(),
        }),
        Role::Stock | Role::Room | Role::Unusable | Role::Loaded => None,
    }
}

/// A part is drawn once and then only placed, so that thousands of copies stay a small file.
fn stencil_of(piece: &ShapedPart, scale: f64, paint: Paint) -> Rc<[Mark]> {
    let body = Mark::Shape(
        ink::curves(piece.region.contours(), Affine::scale(scale)),
        paint,
    );
    let engraving = ink::curves(
        piece.marks.iter().map(|mark| &mark.path),
        Affine::scale(scale),
    );

    let mut marks = vec![body];
    if !engraving.is_empty() {
        marks.push(Mark::Shape(engraving, ENGRAVING.into()));
    }
    marks.into()
}
