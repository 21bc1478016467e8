//! Both sides of a refuted equality along one variable, scaled to a small picture.

use anholon_prover::diagnosis::numeric::{Values, evaluate, is_pi, same};
use anholon_statement::certificate::Point;
use anholon_statement::expr::Expr;
use serde::Serialize;

use super::model::ClaimReport;
use super::prose::joined;

const WIDTH: f64 = 240.0;
const HEIGHT: f64 = 100.0;
/// The samples on each side of the counterexample, and how far they reach.
const STEPS: usize = 40;
const REACH: f64 = 1.5;

struct Sample {
    at: f64,
    printed: f64,
    computed: f64,
}

/// SVG paths and coordinates, in a box of `WIDTH` by `HEIGHT`.
#[derive(Serialize)]
pub struct Plot {
    printed: String,
    computed: String,
    /// The abscissa of the counterexample, and the ordinates of the two sides there.
    marks: [String; 3],
    /// The ends of the two axes: left, right, bottom, top.
    ends: [String; 4],
}

/// Along the first variable on which the right value depends, or else the printed one; coordinates are preferred.
/// A claim with `where` has no plot, as the line would leave its set.
pub fn plot<'a>(claim: &'a ClaimReport, coordinates: &[String]) -> Option<(&'a str, Plot)> {
    let (printed, computed) =
        (claim.printed_value.as_ref().filter(|_| claim.restrictions.is_empty())?, claim.computed()?);
    let point = &claim.counterexample()?.point;
    let mut variables: Vec<&String> =
        point.keys().filter(|name| computed.mentions(name) || printed.mentions(name)).collect();
    variables.sort_by_key(|name| (!computed.mentions(name), !coordinates.contains(name)));
    variables
        .into_iter()
        .find_map(|variable| Some((&**variable, scaled(&samples(printed, computed, point, variable)?)?)))
}

/// The first component that differs at the point.
fn samples(printed: &Expr, computed: &Expr, point: &Point, variable: &str) -> Option<Vec<Sample>> {
    const COUNT: usize = 2 * STEPS + 1;
    let constant = |leaf: &Expr| is_pi(leaf).then(|| Values::scalar(vec![std::f64::consts::PI; COUNT]));
    let mut leaves = |leaf: &Expr| match leaf {
        Expr::Name(name) if point.contains_key(name) => {
            let reach = if name == variable { REACH } else { 0.0 };
            let offsets = (0..COUNT).map(|step| (step as f64 / STEPS as f64 - 1.0) * reach).collect();
            evaluate(&point[name], COUNT, &mut { constant })?.zip(&Values::scalar(offsets), |a, b| a + b)
        }
        _ => constant(leaf),
    };
    let at = leaves(&Expr::name(variable))?.0.pop()?;
    let computed = evaluate(computed, COUNT, &mut leaves)?;
    let printed = evaluate(printed, COUNT, &mut leaves)?.zip(&computed, |printed, _| printed)?;
    let differ = |(a, b): &(&Vec<f64>, &Vec<f64>)| !same(&a[STEPS..=STEPS], &b[STEPS..=STEPS]);
    let (printed, computed) = printed.0.iter().zip(&computed.0).find(differ)?;
    Some((0..COUNT).map(|k| Sample { at: at[k], printed: printed[k], computed: computed[k] }).collect())
}

fn scaled(samples: &[Sample]) -> Option<Plot> {
    let (first, last) = (samples.first()?, samples.last()?);
    let marked = samples.get(STEPS)?;
    let mut values: Vec<f64> = samples.iter().flat_map(|row| [row.printed, row.computed]).collect();
    values.retain(|value| value.is_finite());
    values.sort_by(f64::total_cmp);
    // A pole must not flatten the rest, so the range leaves out the extremes and the curves are clipped.
    let margin = values.len() / 20;
    let low = values.get(margin)?.min(marked.printed).min(marked.computed);
    let high = values.get(values.len() - 1 - margin)?.max(marked.printed).max(marked.computed);
    let padding = (high - low) / 8.0;
    if !padding.is_normal() || !marked.printed.is_finite() || !marked.computed.is_finite() {
        return None;
    }
    let (low, high) = (low - padding, high + padding);
    let x = |at: f64| format!("{:.1}", (at - first.at) / (last.at - first.at) * WIDTH);
    let y = |value: f64| format!("{:.1}", (high - value) / (high - low) * HEIGHT);
    let path = |side: fn(&Sample) -> f64| {
        let is_visible = |value: f64| (2.0 * low - high..=2.0 * high - low).contains(&value);
        let runs = samples.split(|row| !is_visible(side(row))).filter(|run| run.len() > 1);
        let points = |run: &[Sample]| joined(run.iter().map(|row| format!("{},{}", x(row.at), y(side(row)))), " ");
        joined(runs.map(|run| format!("M{}", points(run))), " ")
    };
    Some(Plot {
        printed: path(|row| row.printed),
        computed: path(|row| row.computed),
        marks: [x(marked.at), y(marked.printed), y(marked.computed)],
        ends: [first.at, last.at, low, high].map(tick),
    })
}

fn tick(value: f64) -> String {
    if value == 0.0 || (0.01..1000.0).contains(&value.abs()) { format!("{value:.2}") } else { format!("{value:.1e}") }
}
