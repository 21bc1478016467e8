//! The angles at which a loop of links closes: equations that are linear in the sine and the cosine of one angle.

use anholon_logic::prelude::*;

use super::Demands;
use super::sample::Dice;
use super::solve::root;

/// [a, b, c], where an equation is a·cos u + b·sin u + c and the symbol of u occurs in it in no other way.
fn as_line(ring: &Ring, poly: &Poly, [sin, cos]: [Gen; 2], symbol: Gen) -> Option<[Scalar; 3]> {
    let rest = poly.terms().iter().filter(|term| term.0.degree(sin) + term.0.degree(cos) == 0);
    let parts = [poly.partial(cos), poly.partial(sin), Poly::new(rest.cloned().collect())];
    let is_line = parts.iter().all(|part| !ring.unknowns_of(part).contains(&symbol));
    (is_line && ring.unknowns_of(poly).contains(&symbol)).then(|| parts.map(Scalar::from))
}

/// a·b − c·d.
fn cross(ring: &mut Ring, [a, b, c, d]: [&Scalar; 4]) -> Result<Scalar> {
    let (first, second) = (ring.product(a, b)?, ring.product(c, d)?);
    ring.difference(&first, &second)
}

/// A link whose direction two equations determine: its angle, a symbol of that, the equations, and its sine and cosine.
struct Link {
    angle: Scalar,
    symbol: Gen,
    places: [usize; 2],
    direction: [Scalar; 2],
}

/// Each angle of the equations, with its sine and cosine and a symbol in it.
fn waves(ring: &mut Ring, zeros: &[Scalar]) -> Result<Vec<(Scalar, [Gen; 2], Gen)>> {
    let mut all = Vec::new();
    for g in zeros.iter().flat_map(|x| x.numerator.generators()).collect::<BTreeSet<_>>() {
        let Generator::Cos(u) = ring.generator(g).clone() else { continue };
        let pair = [ring.intern(Generator::Sin(u.clone()))?, g];
        all.extend(ring.unknowns(&u).into_iter().map(|symbol| (u.clone(), pair, symbol)));
    }
    Ok(all)
}

fn determined_link(ring: &mut Ring, zeros: &[Scalar]) -> Result<Option<Link>> {
    for (angle, pair, symbol) in waves(ring, zeros)?.into_iter().rev() {
        let holders: Vec<_> = (0..zeros.len()).filter(|&k| ring.unknowns(&zeros[k]).contains(&symbol)).collect();
        let Ok(places) = <[usize; 2]>::try_from(holders) else { continue };
        let [Some([a, b, c]), Some([d, e, f])] = places.map(|k| as_line(ring, &zeros[k].numerator, pair, symbol))
        else {
            continue;
        };
        let determinant = cross(ring, [&a, &e, &b, &d])?;
        if !determinant.is_zero() {
            let [sin, cos] = [cross(ring, [&c, &d, &a, &f])?, cross(ring, [&b, &f, &c, &e])?];
            let direction = [ring.quotient(&sin, &determinant)?, ring.quotient(&cos, &determinant)?];
            return Ok(Some(Link { angle, symbol, places, direction }));
        }
    }
    Ok(None)
}

/// The value of the symbol at which the angle has this sine and cosine.
fn turned(ring: &mut Ring, angle: &Scalar, symbol: Gen, [sin, cos]: &[Scalar; 2]) -> Result<(Gen, Scalar)> {
    let (target, slope) = (ring.angle(sin, cos)?, ring.derivative(angle, symbol)?);
    let shift = ring.difference(angle, &target).and_then(|gap| ring.quotient(&gap, &slope))?;
    Ok((symbol, ring.difference(&symbol.into(), &shift)?))
}

/// Where the line a·cos u + b·sin u + c = 0 meets the circle.
fn meeting(ring: &mut Ring, [a, b, c]: &[Scalar; 3], dice: &Dice) -> Result<[Scalar; 2]> {
    let (norm, square) = (ring.square_norm(a, b)?, ring.product(c, c)?);
    let room = ring.difference(&square, &norm)?;
    let chord = root(ring, &[room, 0.into(), 1.into()], dice)?;
    let [sin, cos] = [cross(ring, [&a.negated(), &chord, b, c])?, cross(ring, [b, &chord, a, c])?];
    Ok([ring.quotient(&sin, &norm)?, ring.quotient(&cos, &norm)?])
}

/// Solves the equations among these whose only unknowns are angles and lengths. The last link of a loop must have a
/// direction of length 1, which is one equation in the others; all of them but one get plain values.
pub fn close(
    ring: &mut Ring,
    demands: &mut Demands,
    is_still: impl Fn(&Ring, &Scalar) -> bool,
    dice: &Dice,
) -> Result<()> {
    loop {
        let mut zeros: Vec<_> = demands.zeros.iter().filter(|x| is_still(ring, x)).cloned().collect();
        let mut links = Vec::new();
        while let Some(link) = determined_link(ring, &zeros)? {
            let length = ring.square_norm(&link.direction[0], &link.direction[1])?;
            zeros[link.places[0]] = ring.difference(&length, &1.into())?.bare();
            zeros.remove(link.places[1]);
            links.push(link);
        }
        let simplest = zeros.iter().filter(|x| !x.is_zero()).min_by_key(|x| ring.unknowns(x).len());
        let value = match (simplest, links.pop()) {
            (None, Some(link)) => turned(ring, &link.angle, link.symbol, &link.direction)?,
            (Some(zero), _) => match next_value(ring, zero, dice)? {
                Some(value) => value,
                None => return Ok(()),
            },
            (None, None) => return Ok(()),
        };
        demands.assign(ring, vec![value])?;
    }
}

/// For an equation that is a line in some angle: that angle if it is the only unknown, or else a value for another.
fn next_value(ring: &mut Ring, zero: &Scalar, dice: &Dice) -> Result<Option<(Gen, Scalar)>> {
    let all = waves(ring, std::slice::from_ref(zero))?;
    let mut lines = all.iter().filter_map(|own| Some((own, as_line(ring, &zero.numerator, own.1, own.2)?)));
    let Some(((angle, _, symbol), line)) = lines.next_back() else { return Ok(None) };
    let Some(other) = ring.unknowns(zero).into_iter().find(|g| g != symbol) else {
        return meeting(ring, &line, dice).and_then(|direction| turned(ring, angle, *symbol, &direction)).map(Some);
    };
    let value = if all.iter().any(|own| own.2 == other) {
        // An angle of the triangle 3, 4, 5 keeps the coefficients rational.
        let sides = [[3, 4], [4, 3], [1, 0], [4, -3], [3, -4], [-3, 4], [-4, 3], [5, 12], [12, 5], [0, 1], [0, -1]];
        let [y, x] = sides[dice.below(sides.len())].map(Scalar::from);
        ring.angle(&y, &x)?
    } else {
        (1 + dice.below(4) as i64).into()
    };
    Ok(Some((other, value)))
}
