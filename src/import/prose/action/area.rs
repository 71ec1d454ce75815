//! Whom an action that forces a save is aimed at. The text is in lower case.

use crate::{
    dice::Measure,
    import::{form::plain_area, prose::first_number},
    model::{Action, Area, Shape},
};

const FEET: &str = "[- ]?(?:foot|feet|ft)";

pub fn aim(text: &str, action: &mut Action) {
    let feet = |pattern| first_number::<u16>(pattern, text).map(u32::from);
    let Some((shape, size)) = shape(text) else {
        action.targets = Some(1.into());
        action.range = feet(pattern!(r"within ([0-9]+){FEET}")).map(Measure::from);
        return;
    };
    let shape = if shape == Shape::Emanation && text.contains(" a point ") { Shape::Sphere } else { shape };
    let placed = pattern!(r"(?:point|centered on)[^.]*? within ([0-9]+){FEET}|up to ([0-9]+){FEET}");
    action.range =
        feet(placed).map(Measure::from).filter(|_| !matches!(shape, Shape::Cone | Shape::Line | Shape::Emanation));
    let on_itself = shape == Shape::Sphere && action.range.is_none() && !text.contains("point");
    action.area = Some(Area {
        width: feet(pattern!(r"([0-9]+){FEET}[- ]wide"))
            .filter(|&feet| shape == Shape::Line && feet != 5)
            .map(Measure::from),
        height: feet(pattern!(r"([0-9]+){FEET}[- ](?:high|tall)")).filter(|_| shape == Shape::Cylinder),
        chosen: pattern!(r"of (its|the [a-z -]+'s) choice|each enemy|one or more creatures").is_match(text),
        corners: text.contains("around corners"),
        ..plain_area(if on_itself { Shape::Emanation } else { shape }, size.into())
    });
}

fn shape(text: &str) -> Option<(Shape, u32)> {
    let wordings = [
        (Shape::Cone, pattern!(r"([0-9]+){FEET} cone")),
        (
            Shape::Line,
            pattern!(r"([0-9]+){FEET}(?:[- ]long)?(?:,? [0-9]+{FEET}[- ]wide)? line|\bline [^.]*?([0-9]+){FEET} long"),
        ),
        (Shape::Cylinder, pattern!(r"([0-9]+){FEET}[- ]radius[^.]*cylinder|cylinder[^.]*? ([0-9]+){FEET}[- ]radius")),
        (Shape::Cube, pattern!(r"([0-9]+){FEET} cube")),
        (Shape::Square, pattern!(r"([0-9]+){FEET} square")),
        (Shape::Emanation, pattern!(r"([0-9]+){FEET} emanation")),
        (Shape::Sphere, pattern!(r"([0-9]+){FEET}[- ](?:radius|sphere)|within ([0-9]+){FEET} of (?:that|the) point")),
        (
            Shape::Emanation,
            pattern!(
                r"\b(?:each|every|all|any|one or more) (?:[a-z-]+ ){{0,3}}(?:creature|enem|humanoid|beast|undead)[^.]*?within ([0-9]+){FEET}"
            ),
        ),
    ];
    wordings.into_iter().find_map(|(shape, wording)| {
        Some((shape, first_number::<u16>(wording, text).filter(|feet| *feet >= 5)?.into()))
    })
}
