//! Indices as the file numbers them, and the coordinates that they stand for. The statement counts from 1.

use std::collections::BTreeMap;

use anholon_kernel::Component;
use anholon_read::audit::Audit;
use anholon_statement::expr::Expr;
use anholon_statement::statement::Assertion;

use super::model::{ClaimReport, Finding};
use super::prose::joined;
use super::value::indexed;

/// What a claim's report needs to show its indices.
#[derive(Debug, Default)]
pub struct Numbering {
    /// Added to an index of the statement.
    shift: i64,
    /// The coordinate of each number that stands for one, in the claim or in its wrong components.
    pub coordinates: BTreeMap<i64, String>,
}

impl ClaimReport {
    /// The report with the file's numbering in all its formulas.
    pub fn in_numbering_of(mut self, audit: &Audit) -> Self {
        self.numbering.shift = audit.first_index() - 1;
        if self.numbering.shift != 0 {
            let asserted = self.asserts.iter_mut().flat_map(|asserts| match asserts {
                Assertion::Equal { quantity, printed, .. } => vec![quantity, printed],
                Assertion::Holds(property) => vec![property],
            });
            let corrected = self.correction.iter_mut().flat_map(|own| &mut own.formula);
            let repaired = self.diagnosis.iter_mut().flat_map(|own| &mut own.repaired);
            for formula in
                asserted.chain(&mut self.restrictions).chain(&mut self.given).chain(corrected).chain(repaired)
            {
                *formula = audit.as_written(formula);
            }
            if let Finding::Invalid(fault) = &mut self.finding {
                fault.message = counted_from_zero(&fault.message);
            }
        }
        let whole = self.quantity().into_iter();
        let wrong =
            whole.flat_map(|whole| self.wrong_components().take(64).map(|part| indexed(whole, &self.index(part))));
        let formulas: Vec<Expr> = self.quantity().into_iter().chain(self.read_as()).cloned().chain(wrong).collect();
        formulas.iter().for_each(|formula| audit.coordinates_in(formula, &mut self.numbering.coordinates));
        self
    }

    pub fn index(&self, component: &Component) -> Vec<i64> {
        component.index.iter().map(|index| index + self.numbering.shift).collect()
    }

    /// `[2,3]`, after the name of the condition if the component belongs to a property.
    pub fn label(&self, component: &Component) -> String {
        let index = (!component.index.is_empty()).then(|| format!("[{}]", joined(self.index(component), ",")));
        joined(component.part.iter().chain(&index), " ")
    }

    /// `1 is r`, for each number that stands for a coordinate.
    pub fn legend(&self) -> impl Iterator<Item = String> {
        self.numbering.coordinates.iter().map(|(number, name)| format!("{number} is {name}"))
    }
}

/// The checker's message on an index out of its range, in the file's numbers.
fn counted_from_zero(message: &str) -> String {
    let numbers = || {
        let (index, range) = message.strip_prefix("the index ")?.split_once(" is out of its range, ")?;
        let (first, last) = range.split_once("..")?;
        let [index, first, last] = [index, first, last].map(|number| number.parse::<i64>().ok().map(|own| own - 1));
        Some(format!("the index {} is out of its range, {}..{}", index?, first?, last?))
    };
    numbers().unwrap_or_else(|| message.into())
}
