//! The signs of sines and cosines, from bounds on their angles.

use anholon_logic::eval::Session;
use anholon_logic::facts::Facts;
use anholon_ring::{Generator, Scalar, Signs, ascending};
use anholon_statement::certificate::Step;
use anholon_statement::fault::Result;

use super::derive::{briefly, exclude};

/// The checker knows sin u > 0 once it knows 0 < u < π in just that form, and cos u > 0 from −π < 2u < π. These
/// steps derive each such pair of bounds that follows from the inequalities.
pub fn bound_angles(session: &mut Session, facts: &mut Facts) -> Result<Vec<Step>> {
    let ordered = facts.known.iter().filter(|known| known.signs != Signs::NON_ZERO && known.poly.terms().len() > 1);
    let bounded: Vec<_> = ordered.flat_map(|known| known.poly.generators()).collect();
    let speeds = facts.flow.iter().flatten().map(|speed| &speed.1);
    let scalars = facts.zeros.iter().chain(facts.goal.iter().flatten()).chain(speeds);
    let mut generators = scalars.flat_map(|x| x.numerator.generators()).collect();
    ascending(&mut generators);
    let (mut angles, mut steps) = (Vec::new(), Vec::new());
    for generator in generators {
        if let Generator::Sin(angle) | Generator::Cos(angle) = session.ring.generator(generator)
            && session.ring.unknowns(angle).iter().any(|symbol| bounded.contains(symbol))
            && !angles.contains(angle)
        {
            angles.push(angle.clone());
        }
    }
    for angle in angles {
        let ring = &mut session.ring;
        let (pi, twice) = (Scalar::from(ring.intern(Generator::Pi)?), ring.product(&2.into(), &angle)?);
        let sine = [angle.clone(), ring.difference(&pi, &angle)?];
        for pair in [sine, [ring.difference(&pi, &twice)?, ring.sum(&[pi, twice])?]] {
            let (mut more, mut both) = (facts.clone(), Vec::new());
            for bound in pair {
                let impossible = |session: &mut Session, other: Facts| {
                    briefly(session, &Facts { goal: Vec::new(), given: Vec::new(), flow: None, ..other })
                        .map(|finding| finding.proved())
                };
                both.extend(exclude(session, &mut more, (bound, Signs::POSITIVE), impossible)?);
            }
            if both.len() == 2 {
                *facts = more;
                steps.extend(both);
            }
        }
    }
    Ok(steps)
}
