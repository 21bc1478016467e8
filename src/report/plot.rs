//! Both sides of a refuted equality along one variable, scaled to a small picture.

use serde::Serialize;

use super::prose::joined;
use crate::prover::diagnosis::{Sample, Samples};

const WIDTH: f64 = 240.0;
const HEIGHT: f64 = 100.0;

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

pub fn plot(samples: &Samples) -> Option<Plot> {
    let (first, last) = (samples.rows.first()?, samples.rows.last()?);
    let marked = samples.rows.get(samples.counterexample)?;
    let mut values: Vec<f64> = samples.rows.iter().flat_map(|row| [row.printed, row.computed]).collect();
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
        let runs = samples.rows.split(|row| !is_visible(side(row))).filter(|run| run.len() > 1);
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
