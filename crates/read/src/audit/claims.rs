//! One `[[claim]]`, and the claims of the statement that it gives.

use std::collections::BTreeMap;

use anholon_statement::certificate::Point;
use anholon_statement::expr::{Expr, Relation};
use anholon_statement::statement::{Assertion, Claim, Role};

use super::definitions::Broken;
use super::document::{Table, Value};
use super::specialise::{Specialisation, holds_identically};
use super::text::Text;
use super::variants::{self, Overrides};
use super::{Audit, FileClaim, Positions, Status, VARIANTS, Verdict, Written, doubts, motion};
use crate::syntax::names::{self, Meaning, Names};
use crate::syntax::{Diagnostic, Result, Scope, excerpt, numbering, tree};

/// What the claims of a file are read with.
pub struct Setting<'a> {
    pub names: &'a Names,
    pub broken: &'a Broken,
    pub variants: &'a BTreeMap<String, Result<Overrides>>,
    pub specialisations: [&'a [Specialisation<'a>]; 2],
}

impl Setting<'_> {
    /// Adds the claim to the audit, and its roles to the statement.
    pub fn add(&self, table: &Table, id: &Text, audit: &mut Audit) {
        let variant = table.text("variant").and_then(|name| self.variant(name).ok());
        let scope = Scope { local: variant.map(|variant| &variant.local), ..Scope::new(self.names) };
        let unchecked = table.string("unchecked");
        let is_on_motion = table.text("on").is_some_and(|on| motion::space(on).is_ok_and(|space| space == "motion"));
        let read = |key: &str, beside: Option<&Expr>| {
            let (value, scope) = (table.get(key)?, Scope { beside, ..scope });
            let is_property = key == "holds" || key == "corrected" && table.get("holds").is_some();
            let formula = if is_property { property(value, scope) } else { value.expression(scope) };
            let moving = |own| if is_on_motion { motion::without_third_derivatives(&own, self.names) } else { own };
            Some((value.span(), formula.map(moving)))
        };
        let first = read("quantity", None);
        let beside = first.as_ref().and_then(|own| own.1.as_ref().ok());
        let [printed, holds, corrected] = ["printed", "holds", "corrected"].map(|key| read(key, beside));
        // A differential form on either side makes one of the other.
        let first = match printed.as_ref().map(|own| &own.1) {
            Some(Ok(form)) if self.names.is_form(form) && !beside.is_some_and(|own| self.names.is_form(own)) => {
                read("quantity", Some(form))
            }
            _ => first,
        };
        let mut errors = Vec::new();
        let [quantity, printed, holds, corrected] = [first, printed, holds, corrected].map(|side| {
            side.map(|(span, formula)| Written { span, read_as: formula.map_err(|error| errors.push(error)).ok() })
        });
        let span = printed.as_ref().or(holds.as_ref()).map_or(id.span.clone(), |written| written.span.clone());
        let recorded = table.string("expect").and_then(|verdict| serde_json::from_value(verdict.into()).ok());
        let mut claim = FileClaim {
            id: id.value.clone(),
            at: table.string("at"),
            note: table.string("note"),
            guess: table.string("guess"),
            tentative: table.string("tentative"),
            doubt: None,
            conclusion: matches!(table.get("conclusion"), Some(Value::Flag(true, _))),
            expect: recorded.unwrap_or(if unchecked.is_some() { Verdict::Unchecked } else { Verdict::Verified }),
            span,
            quantity,
            printed,
            holds,
            corrected,
            variant: table.string("variant"),
            follows_from: table.string("follows_from"),
            status: Status::Unchecked(unchecked.clone().unwrap_or_default()),
        };
        claim.doubt = doubts::doubt(&claim, table, self.names);
        if unchecked.is_none() {
            let stated = self
                .check_keys(table, id)
                .and_then(|()| errors.into_iter().next().map_or(Ok(()), Err))
                .and_then(|()| self.state(&claim, table, scope, audit));
            claim.status = stated.map_or_else(Status::Invalid, Status::Stated);
        }
        if let (Status::Invalid(error), Some(lack)) = (&claim.status, table.string("waiting")) {
            claim.doubt = Some(error.clone());
            claim.status = Status::Unchecked(format!("{lack}: {}", error.message));
            claim.expect = recorded.unwrap_or(Verdict::Unchecked);
        }
        audit.claims.push(claim);
    }

    fn variant(&self, name: &Text) -> Result<&Overrides> {
        match self.variants.get(&name.value) {
            Some(variant) => variant.as_ref().map_err(Diagnostic::clone),
            None => Err(name.error(format!("there is no variant `{}`", excerpt(&name.value))).suggesting(
                &name.value,
                self.variants.keys().map(String::as_str),
                "a variant is a table headed [variant.NAME]",
            )),
        }
    }

    fn check_keys(&self, table: &Table, id: &Text) -> Result<()> {
        for name in ["variant", "follows_from"].iter().filter_map(|key| table.text(key)) {
            self.variant(name)?;
        }
        match ["quantity", "printed", "holds", "except"].map(|key| table.get(key)) {
            [Some(_), Some(_), None, _] | [None, None, Some(_), None] => Ok(()),
            [.., Some(holds), _] => Err(holds.error("a claim with `holds` has no `quantity`, `printed` or `except`")),
            [Some(quantity), ..] => Err(quantity.error("this `quantity` has no `printed` to compare with")),
            [_, Some(printed), ..] => Err(printed.error("this `printed` has no `quantity` to compare with")),
            _ => Err(id
                .error("this claim asserts nothing")
                .with_hint("give `quantity` and `printed`, or `holds`, or `unchecked`")),
        }
    }

    fn state(&self, claim: &FileClaim, table: &Table, scope: Scope, audit: &mut Audit) -> Result<Positions> {
        let mut restrictions = relations(table.get("where"), scope, false)?;
        let mut given = relations(table.get("given"), scope, true)?;
        let at = claim.at.as_deref().unwrap_or_default();
        for specialisation in self.specialisations.into_iter().flatten().filter(|range| range.covers(at)) {
            for relation in relations(Some(specialisation.relations), scope, false)? {
                if holds_identically(&relation, scope) { &mut given } else { &mut restrictions }.push(relation);
            }
        }
        let on = table.text("on").map(motion::space).transpose()?;
        let except = table.get("except").map_or(Ok(Vec::new()), |value| index_lists(value, scope))?;
        let witness = witness(table.table("witness"), scope)?;
        let [quantity, printed, holds, corrected] = [&claim.quantity, &claim.printed, &claim.holds, &claim.corrected]
            .map(|written| written.as_ref().and_then(|written| written.read_as.as_ref()));
        let formulas = [quantity, printed, holds, corrected].into_iter().flatten().chain(&restrictions).chain(&given);
        self.broken.avoid(formulas.chain(&except).chain(witness.values()).flat_map(tree::free_names))?;

        let inherited = table.text("follows_from").map(|name| self.second_variant(claim, name, audit)).transpose()?;
        let roles = [
            (Role::Printed, claim.variant.clone(), printed.or(holds)),
            (Role::GivenPrinted, inherited.clone(), inherited.and(printed.or(holds))),
            (Role::Corrected, claim.variant.clone(), corrected),
        ];
        let (mut stated, mut positions) = (Vec::new(), [None; 3]);
        for ((role, variant, asserted), position) in roles.into_iter().zip(&mut positions) {
            let Some(asserted) = asserted.cloned() else { continue };
            let asserts = match quantity.cloned() {
                Some(quantity) => Assertion::Equal { quantity, printed: asserted, except: except.clone() },
                None => Assertion::Holds(asserted),
            };
            *position = Some(audit.statement.claims.len() + stated.len());
            let (id, restrictions, given) = (claim.id.clone(), restrictions.clone(), given.clone());
            stated.push(Claim { id, role, variant, on: on.clone(), asserts, restrictions, given });
        }
        audit.witnesses.extend(vec![witness; stated.len()]);
        audit.sources.claims.extend(vec![audit.claims.len(); stated.len()]);
        let printed = audit.statement.claims.len();
        audit.statement.claims.extend(stated);
        Ok(Positions { printed, given_printed: positions[1], corrected: positions[2] })
    }

    /// The variant for `follows_from`. If the claim has a `variant` too, it is both together.
    fn second_variant(&self, claim: &FileClaim, second: &Text, audit: &mut Audit) -> Result<String> {
        let Some(first) = claim.variant.as_ref().filter(|first| **first != second.value) else {
            return Ok(second.value.clone());
        };
        let (name, all) = (format!("{first} + {}", second.value), &mut audit.statement.variants);
        if self.variants.contains_key(&name) {
            return Err(second.error(format!("the name `{}` is needed for the two variants together", excerpt(&name))));
        } else if !all.contains_key(&name) {
            if all.len() >= VARIANTS {
                return Err(second.error(format!("past the limit of {VARIANTS} variants and pairs of them")));
            }
            all.insert(name.clone(), variants::merged(&all[first], &all[&second.value]));
        }
        Ok(name)
    }
}

fn property(value: &Value, scope: Scope) -> Result<Expr> {
    let formula = value.formula(Scope { has_lists: true, ..scope })?;
    match &formula {
        Expr::Name(name) | Expr::Call(name, _)
            if scope.meaning(name).is_none() && names::properties().any(|own| own == name) =>
        {
            Ok(motion::with_differences(formula))
        }
        // A free index stands for each of its values.
        Expr::Call(table, parts)
            if let ("table", [indices @ .., Expr::Call(name, inner)]) = (table.as_str(), &parts[..])
                && ["conserved", "casimir"].contains(&name.as_str())
                && scope.meaning(name).is_none()
                && inner.len() == 1 =>
        {
            Ok(Expr::call(name, [Expr::call("table", [indices, inner].concat())]))
        }
        Expr::Relation(..) => Err(value
            .error("`holds` takes a property")
            .with_hint("put the two sides of an equation in `quantity` and `printed`")),
        _ => {
            let all = names::properties().collect::<Vec<_>>().join(", ");
            Err(value.error("`holds` takes a property").with_hint(format!("the properties are {all}")))
        }
    }
}

fn relations(value: Option<&Value>, scope: Scope, only_equations: bool) -> Result<Vec<Expr>> {
    let formulas = value.map_or(Ok(Vec::new()), |value| value.flat_formulas(scope))?;
    let checked = formulas.into_iter().map(|(formula, span)| match formula {
        Expr::Relation(relation, ..) if relation == Relation::Equal || !only_equations => Ok(formula),
        _ if only_equations => Err(Diagnostic::new(span, "expected an equation").with_hint("as in `diff(f, x) = 0`")),
        _ => Err(Diagnostic::new(span, "expected an equation or an inequation").with_hint("as in `x = 0` or `x > 0`")),
    });
    checked.collect()
}

fn index_lists(value: &Value, scope: Scope) -> Result<Vec<Expr>> {
    match value.expression(scope)? {
        Expr::Array(lists) if lists.iter().all(|list| matches!(list, Expr::Array(_))) => {
            Ok(lists.iter().map(|list| numbering::index_to_statement(list, scope.names)).collect())
        }
        _ => Err(value
            .error("expected a list of index lists")
            .with_hint("as in `[[1, 2], [2, 1]]`, or `[[3]]` for a vector")),
    }
}

fn witness(table: &Table, scope: Scope) -> Result<Point> {
    let values = table.0.iter().map(|(key, value)| {
        let (name, _) = key.read(|key| scope.declaration(key))?;
        match scope.meaning(&name) {
            Some(meaning) if meaning.is_symbol() || matches!(meaning, Meaning::Arbitrary(_)) => {
                Ok((name, value.expression(scope)?))
            }
            _ => Err(key.error(format!("`{name}` is not a symbol or an arbitrary function")).suggesting(
                &name,
                scope.names.all(),
                "a witness gives values to the names under [symbols]",
            )),
        }
    });
    values.collect()
}
