//! Flows in closed form, guessed from their Lie series: each entry is to be a polynomial in the time, plus a solution
//! of a linear equation of at most the second order with constant coefficients.

use anholon_logic::prelude::*;

/// The recurrence of a series is read from its coefficients from this one on.
const TAIL: usize = 6;

/// d_{k+1} = a d_k, or d_{k+2} = a d_{k+1} + b d_k.
enum Recurrence {
    Ends,
    First(Scalar),
    Second(Scalar, Scalar),
}

fn no_closed_form() -> Fault {
    Fault::unproved("no closed form was found for the flow of one of these functions")
}

/// For each entry, its derivatives in time at the start.
fn series(session: &mut Session, field: &Value, start: &Value) -> Result<Vec<Vec<Scalar>>> {
    let field = session.field(field)?;
    let mut map = Substitution::of(field.iter().map(|own| own.0).zip(start.items.iter().map(Scalar::bare)));
    let mut all = Vec::new();
    for (variable, _) in &field {
        let (mut rate, mut rates) = (Scalar::from(*variable), Vec::new());
        for _ in 0..TAIL + 4 {
            rates.push(session.ring.substitute(&rate, &mut map)?.bare());
            rate = session.lie(&field, &rate)?.bare();
        }
        all.push(rates);
    }
    Ok(all)
}

/// a·b − c·d.
fn crossed(ring: &mut Ring, [a, b, c, d]: [&Scalar; 4]) -> Result<Scalar> {
    let (first, second) = (ring.product(a, b)?, ring.product(c, d)?);
    ring.difference(&first, &second)
}

fn recurrence(ring: &mut Ring, rates: &[Scalar]) -> Result<Recurrence> {
    let [c0, c1, c2, c3] = &rates[TAIL..] else { return Err(no_closed_form()) };
    let determinant = crossed(ring, [c1, c1, c0, c2])?;
    Ok(match (determinant.is_zero(), c0.is_zero()) {
        (true, true) => Recurrence::Ends,
        (true, false) => Recurrence::First(ring.quotient(c1, c0)?.bare()),
        _ => {
            let (a, b) = (crossed(ring, [c1, c2, c0, c3])?, crossed(ring, [c1, c3, c2, c2])?);
            Recurrence::Second(ring.quotient(&a, &determinant)?.bare(), ring.quotient(&b, &determinant)?.bare())
        }
    })
}

/// The rate of the first wanted coordinate that moves exponentially, if there is one.
pub fn rate(session: &mut Session, field: &Value, start: &Value, wanted: &Value) -> Result<Vec<Scalar>> {
    for (rates, _) in series(session, field, start)?.iter().zip(wanted.items.iter()).filter(|own| !own.1.is_zero()) {
        if let Recurrence::First(rate) = recurrence(&mut session.ring, rates)?
            && !rate.is_zero()
        {
            return Ok(vec![rate]);
        }
    }
    Ok(Vec::new())
}

/// The parameter of a flow: its time, or the exponential of its time at some rate.
struct Clock<'s> {
    parameter: &'s Scalar,
    rate: Option<&'s Scalar>,
}

impl Clock<'_> {
    fn time(&self, ring: &mut Ring) -> Result<Scalar> {
        let Some(rate) = self.rate else { return Ok(self.parameter.clone()) };
        ring.log(self.parameter).and_then(|log| ring.quotient(&log, rate))
    }

    /// exp(a × time).
    fn growth(&self, ring: &mut Ring, a: &Scalar) -> Result<Scalar> {
        match self.rate {
            Some(rate) => ring.quotient(a, rate).and_then(|ratio| ring.raise(self.parameter, &ratio)),
            None => ring.product(a, self.parameter).and_then(|exponent| ring.exp(&exponent)),
        }
    }

    /// The solution of y″ = a y′ + b y that starts at y with the slope y′.
    fn oscillation(&self, ring: &mut Ring, [a, b]: [&Scalar; 2], [y, slope]: [&Scalar; 2]) -> Result<Scalar> {
        let (half, time) = (ring.quotient(a, &2.into())?, self.time(ring)?);
        let square = crossed(ring, [&half, &half, b, &(-1).into()])?;
        let signs = ring.scalar_sign(&square)?;
        let [even, odd] = if square.is_zero() {
            [1.into(), time]
        } else if signs.within(Signs::NON_NEGATIVE) || signs == Signs::ANY && !square.numerator.content().is_negative()
        {
            let root = ring.sqrt(&square)?;
            let [up, down] = [self.growth(ring, &root)?, self.growth(ring, &root.negated())?];
            let (sum, gap, width) = (ring.sum([&up, &down])?, ring.difference(&up, &down)?, ring.sum([&root, &root])?);
            [ring.quotient(&sum, &2.into())?, ring.quotient(&gap, &width)?]
        } else {
            let frequency = ring.sqrt(&square.negated())?;
            let [sin, cos] = ring.product(&frequency, &time).and_then(|angle| ring.sin_cos(&angle))?;
            [cos, ring.quotient(&sin, &frequency)?]
        };
        let lag = crossed(ring, [&half, y, slope, &1.into()])?;
        let (wave, envelope) = (crossed(ring, [y, &even, &lag, &odd])?, self.growth(ring, &half)?);
        ring.product(&wave, &envelope)
    }

    /// The sum of the series. The recurrence is run back to the start, and the first terms are then put right.
    fn summed(&self, ring: &mut Ring, rates: &[Scalar]) -> Result<Scalar> {
        let (recurrence, mut tail) = (recurrence(ring, rates)?, rates.to_vec());
        for k in (0..TAIL).rev() {
            tail[k] = match &recurrence {
                Recurrence::Ends => 0.into(),
                Recurrence::First(a) if a.is_zero() => return Err(no_closed_form()),
                Recurrence::First(a) => ring.quotient(&tail[k + 1], a)?,
                Recurrence::Second(_, b) if b.is_zero() => return Err(no_closed_form()),
                Recurrence::Second(a, b) => {
                    crossed(ring, [&tail[k + 2], &1.into(), a, &tail[k + 1]]).and_then(|top| ring.quotient(&top, b))?
                }
            };
        }
        let mut terms = vec![match &recurrence {
            Recurrence::Ends => 0.into(),
            Recurrence::First(a) => self.growth(ring, a).and_then(|growth| ring.product(&tail[0], &growth))?,
            Recurrence::Second(a, b) => self.oscillation(ring, [a, b], [&tail[0], &tail[1]])?,
        }];
        let (time, mut power) = (self.time(ring)?, Scalar::from(1));
        for (k, (rate, own)) in (1..).zip(rates.iter().zip(&tail).take(TAIL)) {
            terms.push(crossed(ring, [rate, &power, own, &power])?);
            power = ring.product(&power, &time).and_then(|next| ring.quotient(&next, &k.into()))?;
        }
        ring.sum(&terms)
    }
}

/// The trajectory through the start. A guess that does not have the field's rates is withheld.
pub fn curve(
    session: &mut Session,
    field: &Value,
    start: &Value,
    parameter: &Scalar,
    rate: &Value,
) -> Result<Vec<Scalar>> {
    let (clock, series) = (Clock { parameter, rate: rate.items.first() }, series(session, field, start)?);
    let (field, symbol, ring) = (session.field(field)?, session.symbol(parameter)?, &mut session.ring);
    let curve = series.iter().map(|rates| clock.summed(ring, rates)).collect::<Result<Vec<_>>>()?;
    let pace = clock.time(ring).and_then(|time| ring.derivative(&time, symbol))?;
    let mut map = Substitution::of(field.iter().map(|own| own.0).zip(curve.iter().cloned()));
    for ((_, speed), entry) in field.iter().zip(&curve) {
        let (speed, rate) = (ring.substitute(speed, &mut map)?, ring.derivative(entry, symbol)?);
        if !crossed(ring, [&speed, &pace, &rate, &1.into()])?.is_zero() {
            return Err(no_closed_form());
        }
    }
    Ok(curve)
}
