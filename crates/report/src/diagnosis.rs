//! Diagnoses in words.

use anholon_prover::diagnosis::Cause;
use anholon_read::audit::Verdict;
use anholon_statement::statement::Assertion;

use super::model::{ClaimReport, FileReport};
use super::prose::Prose;

/// Why a claim is false. The checker has accepted the identity that each such sentence asserts.
pub fn explain(file: &FileReport, claim: &ClaimReport) -> Option<Prose> {
    let inherited = claim.inherited_from().map(|variant| {
        let origin = match origin(file, claim) {
            Some(origin) => Prose::new("it follows from the misprint in ").code(&origin.id),
            None => Prose::new("it follows from an earlier misprint"),
        };
        origin.text(", and holds in the variant ").code(variant)
    });
    let own = claim
        .diagnosis
        .as_ref()
        .map(|diagnosis| in_words(&diagnosis.cause, claim).map_formulas(|own| file.audit.as_written(own)));
    let own = own.or_else(|| lost_equation(claim));
    let parts: Vec<Prose> = own.into_iter().chain(inherited).collect();
    (!parts.is_empty()).then(|| Prose::join(parts, "; "))
}

/// The minors of `equations_of_motion` are all 0.
fn lost_equation(claim: &ClaimReport) -> Option<Prose> {
    let Some(Assertion::Holds(property)) = &claim.asserts else { return None };
    let is_incomplete = property.as_call()?.0 == "equations_of_motion" && claim.counterexample()?.reason.is_some();
    is_incomplete.then(|| Prose::new("with the constraints, these equations are too few to determine the motion"))
}

/// The misprint that a claim inherits: the first refuted claim that holds in the same variant, which is
/// the one that the variant transcribes.
pub fn origin<'a>(file: &'a FileReport, claim: &ClaimReport) -> Option<&'a ClaimReport> {
    let variant = claim.inherited_from()?;
    let is_origin =
        |other: &&ClaimReport| other.verdict() == Verdict::Refuted && other.inherited_from() == Some(variant);
    file.claims.iter().find(is_origin).filter(|origin| origin.id != claim.id)
}

fn in_words(cause: &Cause, claim: &ClaimReport) -> Prose {
    let formula = |formula| Prose::default().formula(formula);
    match cause {
        Cause::Sign => Prose::new("the sign is wrong"),
        Cause::Factor(factor) => Prose::new("the right value is ").formula(factor).text(" times the printed one"),
        Cause::PartSign(part) => Prose::new("the sign of ").formula(part).text(" is wrong"),
        Cause::Part { printed, meant } => formula(printed).text(" should be ").formula(meant),
        Cause::Symbol { printed, meant } => formula(printed).text(" stands for ").formula(meant).text(" throughout"),
        Cause::Spurious(term) => Prose::new("the term ").formula(term).text(" should not be there"),
        Cause::Dropped { term, from } => {
            let from = from.iter().map(|part| Prose::new(" from ").formula(part));
            from.fold(Prose::new("the term ").formula(term).text(" is missing"), Prose::then)
        }
        Cause::OtherComponent(component) => Prose::new("the printed value is that of ").formula(component),
        Cause::Order => Prose::new("the components are right, in the wrong order"),
        Cause::Exchanged(first, second) => formula(first).text(" and ").formula(second).text(" are exchanged"),
        Cause::Transposed(first, second) => Prose::new(format!(
            "it holds with indices {} and {} exchanged, which may be another convention",
            first + 1,
            second + 1
        )),
        Cause::Opposite => Prose::new("it holds with the opposite sign, which may be another convention"),
        Cause::InEntry(place, cause) => {
            let label = claim.components().get(*place).map_or_else(|| (place + 1).to_string(), |own| claim.label(own));
            Prose::new(format!("in component {label}, ")).then(in_words(cause, claim))
        }
        Cause::OnMotion => {
            Prose::new("it is no identity, but it holds along every motion; say so with ").code("on = \"motion\"")
        }
        Cause::Several(causes) => Prose::join(causes.iter().map(|cause| in_words(cause, claim)), ", and "),
    }
}
