//! That a value is not identically zero, whatever the parameters are.
//!
//! Sample points are added until no parameters make the value vanish at them all. Parameters that do so far
//! either refute the claim or show where to take the next sample.

use std::collections::BTreeMap;

use anholon_ring::integer::Int;
use anholon_ring::poly::{Monomial, Poly};
use anholon_ring::{Generator, Scalar, Signs};
use anholon_scout::render::Render;
use anholon_statement::certificate::{Evidence, Point};
use anholon_statement::expr::Expr;
use anholon_statement::fault::attempt;
use anholon_statement::fault::{Fault, Result};

use super::Decision;
use super::derive::{Finding, briefly, examine};
use super::inclusion::Judge;
use super::search::Region;
use crate::witness::{self, Effort, Wish};

const SAMPLES: usize = 12;
const PLAIN_SAMPLES: usize = 6;

impl Judge<'_, '_> {
    pub fn non_zero(&mut self, values: &[Scalar]) -> Decision {
        if let Finding::Proved(steps) = briefly(self.session, &self.facts.towards(values, &[]))? {
            return Ok((Evidence::NoZero(steps), None));
        }
        for direction in [1, -1] {
            let points = self.plain_samples(values, direction)?;
            let sampled = self.session.sampled(self.problem, values, &points)?;
            if let Finding::Proved(not_all_zero) = briefly(self.session, &sampled)? {
                return Ok((Evidence::Samples { points, not_all_zero }, None));
            }
        }
        let everything = [self.mention(values)?];
        let mentioning = Wish { zeros: &[], non_zero: &everything, hint: self.hint };
        let generic = witness::find(self.session, self.problem, &mentioning, Effort::Glance)?.unwrap_or_default();
        for parameter in generic.keys().filter(|name| !self.is_variable(name)).collect::<Vec<_>>() {
            let point = generic.clone().into_iter().chain([(parameter.clone(), Expr::integer(0))]).collect();
            if self.vanishes(values, &point)? {
                return Ok((Evidence::Point, Some(point)));
            }
        }
        let mut regions = vec![Region { zeros: self.coefficients(values), known: Vec::new() }];
        let mut points = Vec::new();
        for round in 0..SAMPLES {
            let mut suspect = self.hint.clone();
            for (region, effort) in
                [Effort::Glance, Effort::Thorough].into_iter().flat_map(|e| regions.iter().map(move |r| (r, e)))
            {
                if let Some(point) = self.point_in(region, &everything, effort)? {
                    suspect = point;
                    break;
                }
            }
            let mut trivial = suspect.clone();
            trivial.extend(self.session.ring.functions.keys().map(|function| (function.clone(), Expr::integer(0))));
            for point in [&suspect, &trivial] {
                if self.vanishes(values, point)? {
                    return Ok((Evidence::Point, Some(point.clone())));
                }
            }
            suspect.retain(|name, _| !self.is_variable(name));
            points.extend(self.sample(values, &suspect, round)?);
            let sampled = self.session.sampled(self.problem, values, &points)?;
            match examine(self.session, &sampled)? {
                Finding::Proved(not_all_zero) => return Ok((Evidence::Samples { points, not_all_zero }, None)),
                Finding::Open(open) => regions = open,
            }
        }
        Err(Fault::unproved("no points were found at which the value cannot vanish for any parameters at once"))
    }

    /// Points whose sines and cosines are rational. A variable that must avoid a value is counted from that value.
    fn plain_samples(&mut self, values: &[Scalar], direction: i64) -> Result<Vec<Point>> {
        let domain = self.mention(values)?.under(&self.problem.hypotheses).under(&self.problem.conditions);
        let mut variables = self.session.ring.unknowns(&domain);
        variables.retain(|&g| self.is_variable(&self.session.ring.render_generator(g).to_string()));
        let mut points = vec![Point::new(); PLAIN_SAMPLES];
        for (place, &variable) in variables.iter().enumerate() {
            let ring = &self.session.ring;
            let turns = |g| {
                matches!(ring.generator(g), Generator::Sin(_) | Generator::Cos(_))
                    && ring.unknowns_in(g).contains(&variable)
            };
            let is_angle = values.iter().flat_map(|x| x.numerator.generators()).any(turns);
            let fixed =
                |poly: &Poly| ring.unknowns_of(poly).iter().all(|&g| g == variable || self.session.is_parameter(g));
            let limits = self.problem.facts.known.iter().filter(|known| !is_angle && fixed(&known.poly));
            let limit = limits
                .filter_map(|known| Some((known.poly.partial(variable).as_constant()?, known)))
                .find(|own| own.0 != Int::ZERO);
            let (name, ring) = (ring.render_generator(variable).to_string(), &mut self.session.ring);
            let (mut origin, mut stride) = (Scalar::from(0), Scalar::from(direction));
            if let Some((slope, known)) = limit {
                let slope = Scalar::from(Poly::constant(slope));
                let offset = ring.quotient(&known.poly.clone().into(), &slope)?;
                let side =
                    ring.quotient(&if known.signs.within(Signs::NON_POSITIVE) { -1 } else { 1 }.into(), &slope)?;
                (origin, stride) = (ring.difference(&variable.into(), &offset)?, side);
            } else if is_angle {
                stride = ring.intern(Generator::Pi).and_then(|pi| ring.quotient(&pi.into(), &2.into()))?;
            }
            for (number, point) in points.iter_mut().enumerate() {
                let steps = (number * (place + 1) + number / 4 * place) % if is_angle { 4 } else { PLAIN_SAMPLES + 1 };
                let value =
                    ring.product(&(steps as i64).into(), &stride).and_then(|way| ring.sum(&[origin.clone(), way]))?;
                point.insert(name.clone(), ring.render(&value));
            }
        }
        let mut allowed = Vec::new();
        for point in points {
            let sampled = attempt(self.session.sampled(self.problem, values, std::slice::from_ref(&point)))?;
            allowed.extend((sampled.is_some() && !allowed.contains(&point)).then_some(point));
        }
        Ok(allowed)
    }

    fn is_variable(&self, name: &str) -> bool {
        self.session.symbols.get(name).is_some_and(|&symbol| !self.session.is_parameter(symbol))
    }

    /// What must vanish for the values to do so term by term in the variables.
    fn coefficients(&self, values: &[Scalar]) -> Vec<Scalar> {
        let fixed = |g| self.session.ring.unknowns_in(g).iter().all(|&unknown| self.session.is_parameter(unknown));
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (place, value) in values.iter().enumerate() {
            for (monomial, coefficient) in value.numerator.terms() {
                let part = |constant| Monomial::new(monomial.powers().filter(|power| fixed(power.0) == constant));
                groups.entry((place, part(false))).or_default().push((part(true), coefficient.clone()));
            }
        }
        groups.into_values().map(|terms| Poly::new(terms).into()).collect()
    }

    /// Whether the point is allowed, and its parameters and functions make the values identically 0.
    fn vanishes(&mut self, values: &[Scalar], point: &Point) -> Result<bool> {
        let Some(site) = attempt(self.session.site(self.problem, point))? else { return Ok(false) };
        if attempt(self.session.ring.admit(&site.domain()))?.is_none() {
            return Ok(false);
        }
        let mut instance = site.without(&self.session.variables());
        let images = values.iter().map(|value| self.session.ring.substitute(value, &mut instance)).collect();
        Ok(attempt::<Vec<_>>(images)?.is_some_and(|images| images.iter().all(Scalar::is_zero)))
    }

    /// Values of the variables that are allowed for all parameters: if possible, ones at which the value is not 0
    /// for the suspect parameters, and otherwise ones that outgrow the parameters.
    fn sample(&mut self, values: &[Scalar], suspect: &Point, round: usize) -> Result<Option<Point>> {
        let (everything, mut candidates) = (self.mention(values)?, Vec::new());
        for value in values.iter().filter(|value| !value.is_zero()) {
            let wish = Wish { zeros: &[], non_zero: &[value.clone(), everything.clone()], hint: suspect };
            candidates.extend(witness::find(self.session, self.problem, &wish, Effort::Glance)?);
            if !candidates.is_empty() {
                break;
            }
        }
        candidates.iter_mut().for_each(|point| point.retain(|name, _| self.is_variable(name)));
        let domain = everything.under(&self.problem.hypotheses);
        let (parameters, variables): (Vec<_>, Vec<_>) =
            self.session.ring.unknowns(&domain).into_iter().partition(|&g| self.session.is_parameter(g));
        let parameters: Vec<Scalar> = parameters.into_iter().map(Scalar::from).collect();
        let large = self.mention(&parameters).map(|size| self.session.ring.render(&size))?;
        let mut names: Vec<_> = variables.iter().map(|&g| self.session.ring.render_generator(g).to_string()).collect();
        names.retain(|name| self.is_variable(name));
        let times = |k: i64| Expr::Product(vec![Expr::integer(k), large.clone()]);
        let over = |k: i64| Expr::Quotient(Expr::integer(1).into(), times(k).into());
        for form in [&times as &dyn Fn(i64) -> Expr, &|k| times(-k), &over] {
            candidates
                .push((1..).zip(&names).map(|(k, name)| (name.clone(), form(k * (round as i64 + 1) + 1))).collect());
        }
        for point in candidates {
            if attempt(self.session.sampled(self.problem, values, std::slice::from_ref(&point)))?.is_some() {
                return Ok(Some(point));
            }
        }
        Ok(None)
    }
}
