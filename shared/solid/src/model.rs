//! A 3D file that a tool has read, and the writing of one.

use std::borrow::Cow;
use std::collections::HashMap;

use glam::{DAffine3, DVec3};
use kerfline_cad::opened::{Units, wrong_extension_warning};
use kerfline_cad::output::{OutputFormat, OutputName, Target};
use kerfline_cad::selection::Pattern;
use kerfline_cad::{Answer, CadError, CadResult, Format, InputFile, OutputFile};
use kerfline_drawing::DrawingUnit;
use kerfline_model::words::{counted, quoted};
use occt_wasm::ShapeHandle;

use crate::body::{Body, Form, Size};
use crate::bounds::Bounds;
use crate::kernel::Kernel;
use crate::mesh::Mesh;
use crate::step::{NamedShape, Placing};
use crate::{glb, step};

pub(crate) const MOST_SOLIDS: usize = 5000;
const NO_UNIT: &str = "STL states no unit, so mm is assumed.";

pub(crate) fn check_solid_count(count: usize) -> CadResult<()> {
    if count > MOST_SOLIDS {
        return Err(CadError::new(format_args!(
            "The model has too many parts: the limit is {MOST_SOLIDS} solids. Work on fewer at a time."
        )));
    }
    Ok(())
}

fn skipped_warning(solids: usize) -> Option<String> {
    (solids > 0).then(|| {
        format!(
            "Not read: {} with a modelled thread or other very long curves, which would take minutes. To list such a \
             solid, export it with its thread suppressed.",
            counted(solids, "solid")
        )
    })
}

pub(crate) struct Model {
    pub bodies: Vec<Body>,
    pub format: Format,
    pub stem: String,
    pub unit: DrawingUnit,
    /// False for a mesh, until the caller names its unit.
    pub knows_unit: bool,
    /// The unit that a STEP file's numbers were converted from as it was read.
    stated_unit: Option<DrawingUnit>,
    pub warnings: Vec<String>,
}

impl Model {
    pub fn new(stem: &str, bodies: Vec<Body>) -> Model {
        Model {
            bodies,
            format: Format::Step,
            stem: stem.to_owned(),
            unit: DrawingUnit::Mm,
            knows_unit: true,
            stated_unit: None,
            warnings: Vec::new(),
        }
    }

    pub fn read(kernel: &mut Kernel, file: &InputFile) -> CadResult<Model> {
        Model::read_with(kernel, file, Placing::Assembled)
    }

    /// Reads a file that the parameters name, and adds its warnings to those of the answer.
    pub fn read_other(
        kernel: &mut Kernel,
        file: &InputFile,
        warnings: &mut Vec<String>,
    ) -> CadResult<Model> {
        let other = Model::read(kernel, file)?;
        if !other.knows_unit {
            warnings.push(NO_UNIT.to_owned());
        }

        let name = quoted(&file.path);
        for warning in &other.warnings {
            warnings.push(format!("{name}: {warning}"));
        }
        Ok(other)
    }

    /// For a tool that asks what the solids are, and not where. All uses of one part are the same shape, and a
    /// solid that would take too long to read comes as one face, with a warning.
    pub fn read_parts(kernel: &mut Kernel, file: &InputFile) -> CadResult<Model> {
        Model::read_with(kernel, file, Placing::Loose)
    }

    fn read_with(kernel: &mut Kernel, file: &InputFile, placing: Placing) -> CadResult<Model> {
        let format = file.format()?;
        let stem = file.stem();
        let name = quoted(&file.path);
        let mut warnings = Vec::from_iter(wrong_extension_warning(&file.path, format));
        let mut stated_unit = None;
        let bodies = match format {
            Format::Step => {
                let whole = String::from_utf8_lossy(&file.content);
                stated_unit = step::stated_unit(&whole);
                let mut text = Cow::Borrowed(whole.as_ref());
                if placing == Placing::Loose {
                    let lightened = step::lightened(&whole);
                    warnings.extend(skipped_warning(lightened.skipped));
                    text = lightened.text;
                }

                let parts = step::read(kernel, &file.path, stem, &text, placing)?;
                parts
                    .into_iter()
                    .map(|part| Body::solid(part.name, part.shape))
                    .collect()
            }
            Format::Stl => {
                let broken = format!(
                    "Can't read {name}. The STL file is empty, truncated or damaged: export it again."
                );
                let mesh = Mesh::read_stl(&file.content).ok_or_else(|| CadError::new(broken))?;
                vec![Body {
                    name: stem.to_owned(),
                    form: Form::Mesh(mesh),
                }]
            }
            Format::Dxf | Format::Dwg | Format::Svg => {
                return Err(CadError::new(format_args!(
                    "{name} is a drawing, where a 3D model is needed. Extrude it with create_3d_geometry."
                )));
            }
        };

        Ok(Model {
            format,
            knows_unit: format == Format::Step,
            stated_unit,
            warnings,
            ..Model::new(stem, bodies)
        })
    }

    pub fn in_units(
        mut self,
        kernel: &mut Kernel,
        Units { unit, file_unit }: Units,
    ) -> CadResult<Model> {
        // A file that states no unit is taken to be in the one that is asked for.
        let assumed = unit.filter(|_| !self.knows_unit);
        let own = file_unit.or(assumed).unwrap_or(self.unit);

        // `file_unit` is that of the file's own numbers, so the kernel's conversion of them to mm is undone.
        let overruled = self.stated_unit.filter(|_| file_unit.is_some());
        let converted_by = overruled.map_or(1.0, DrawingUnit::millimetres);

        self.unit = unit.unwrap_or(own);
        self.knows_unit = self.knows_unit || unit.or(file_unit).is_some();
        let factor = own.millimetres() / self.unit.millimetres() / converted_by;
        self.bodies = self.scaled(kernel, factor)?;
        Ok(self)
    }

    /// Bodies that are one shape stay one shape.
    pub fn moved(&self, kernel: &mut Kernel, motion: DAffine3) -> CadResult<Vec<Body>> {
        let mut copies: HashMap<ShapeHandle, Form> = HashMap::new();
        let mut bodies = Vec::new();
        for body in &self.bodies {
            let known = body.handle().and_then(|shape| copies.get(&shape));
            let form = match known {
                Some(form) => form.clone(),
                None => body.moved(kernel, motion)?.form,
            };

            copies.extend(body.handle().map(|shape| (shape, form.clone())));
            bodies.push(Body {
                name: body.name.clone(),
                form,
            });
        }
        Ok(bodies)
    }

    fn scaled(&self, kernel: &mut Kernel, factor: f64) -> CadResult<Vec<Body>> {
        self.moved(kernel, DAffine3::from_scale(DVec3::splat(factor)))
    }

    /// For each body, whether a `layer_pattern` matches its name.
    pub fn matching(&self, pattern: Option<&Pattern>) -> CadResult<Vec<bool>> {
        let names: Vec<&str> = self.bodies.iter().map(|body| body.name.as_str()).collect();
        pattern.map_or(Ok(vec![true; names.len()]), |pattern| {
            pattern.matches("solid", &names)
        })
    }

    /// Drops the bodies whose names a `layer_pattern` does not match.
    pub fn keep_matching(mut self, pattern: Option<&Pattern>) -> CadResult<Model> {
        let mut chosen = self.matching(pattern)?.into_iter();
        self.bodies.retain(|_| chosen.next() == Some(true));
        Ok(self)
    }

    pub fn sizes(&self, kernel: &mut Kernel) -> CadResult<Vec<Size>> {
        self.bodies.iter().map(|body| body.size(kernel)).collect()
    }

    pub fn bounds(&self, kernel: &mut Kernel) -> CadResult<Bounds> {
        Ok(Bounds::around(self.boxes(kernel)?))
    }

    /// The box round each body.
    pub fn boxes(&self, kernel: &mut Kernel) -> CadResult<Vec<Bounds>> {
        self.bodies.iter().map(|body| body.bounds(kernel)).collect()
    }

    /// Each body as the kernel's shape.
    pub fn shapes(&self, kernel: &mut Kernel) -> CadResult<Vec<ShapeHandle>> {
        self.bodies.iter().map(|body| body.shape(kernel)).collect()
    }

    pub fn meshes(&self, kernel: &mut Kernel, tolerance: Option<f64>) -> CadResult<Vec<Mesh>> {
        self.bodies
            .iter()
            .map(|body| body.mesh(kernel, tolerance))
            .collect()
    }

    pub fn has_mesh(&self) -> bool {
        self.bodies
            .iter()
            .any(|body| matches!(body.form, Form::Mesh(_)))
    }

    fn has_solid(&self) -> bool {
        self.bodies
            .iter()
            .any(|body| matches!(body.form, Form::Solid(_)))
    }

    /// By default meshes stay STL, and solids STEP.
    pub fn write(
        &mut self,
        kernel: &mut Kernel,
        name: Option<&OutputName>,
        ending: &str,
    ) -> CadResult<OutputFile> {
        let mut formats = OutputFormat::FOR_SOLIDS;
        if self.has_mesh() {
            OutputFormat::Stl.put_first(&mut formats);
        }

        let target = Target::new(name, &self.stem, ending, &formats)?;
        self.write_as(kernel, target, None)
    }

    pub fn write_as(
        &mut self,
        kernel: &mut Kernel,
        target: Target,
        tolerance: Option<f64>,
    ) -> CadResult<OutputFile> {
        let content = match target.format {
            OutputFormat::Step => {
                let mut solids = Vec::new();
                for body in self.scaled(kernel, self.unit.millimetres())? {
                    let shape = body.shape(kernel)?;
                    solids.push(NamedShape {
                        name: body.name,
                        shape,
                    });
                }
                step::write(kernel, &self.stem, &solids, self.unit)?
            }
            OutputFormat::Stl => Mesh::joined(&self.meshes(kernel, tolerance)?).to_stl()?,
            OutputFormat::Glb => {
                let names = self.bodies.iter().map(|body| body.name.as_str());
                glb::write(
                    names.zip(&self.meshes(kernel, tolerance)?),
                    self.unit.millimetres() / 1000.0,
                )
            }
            _ => {
                return Err(CadError::new(
                    "A 3D model converts to step, stl or glb. For a drawing of it use create_section, and for a picture render_preview.",
                ));
            }
        };

        self.warn_of_losses(target.format);
        Ok(target.into_file(content))
    }

    fn warn_of_losses(&mut self, format: OutputFormat) {
        if self.has_solid() && format != OutputFormat::Step {
            self.warn("Curved faces became flat triangles.");
        }
        if self.has_solid() && format == OutputFormat::Stl {
            self.warn("STL keeps no names and no unit.");
        }
        if self.has_mesh() && format == OutputFormat::Step {
            self.warn("Each of a mesh's triangles became a flat face.");
        }
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }

    pub fn answer<T>(self, summary: impl Into<String>, body: T) -> Answer<T> {
        let mut answer = Answer::new(summary, self.unit, body);
        if !self.knows_unit {
            answer.warnings.push(NO_UNIT.to_owned());
        }
        answer.warnings.extend(self.warnings);
        answer
    }
}
