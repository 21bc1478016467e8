//! What the kernel concludes.

use anholon_logic::prelude::*;

use crate::rules::Ruling;

/// A verdict that the kernel has accepted. It can be read, and neither made nor changed.
#[derive(Clone, Debug)]
pub struct Theorem(Judgement);

impl std::ops::Deref for Theorem {
    type Target = Judgement;

    fn deref(&self) -> &Judgement {
        &self.0
    }
}

/// What a theorem says.
#[derive(Clone, Debug)]
pub struct Judgement {
    pub claim: Claim,
    pub truth: Truth,
    /// What the verdict needs beyond the assumptions and the claim's own `where`.
    pub conditions: Vec<Expr>,
    /// The names of the lemmas taken on trust.
    pub lemmas: Vec<String>,
    /// The value of the claim's quantity.
    pub computed: Option<Expr>,
    /// The components of an array claim, or of the conditions that make up a property.
    pub components: Vec<Component>,
    pub counterexample: Option<Counterexample>,
    /// The spaces of the theories to whose states the verdict is confined.
    pub spaces: Vec<String>,
    /// Whether it rests on a search, and so says nothing of special values of the parameters.
    pub is_generic: bool,
    /// The fields of the frame that the proof has added, in order.
    pub found_frame: Vec<Expr>,
    /// The text of each definition of the theories that the verdict may rest on.
    pub definitions: Vec<&'static str>,
    /// The sizes at which a claim with symbolic ones is refuted. One that is verified holds at all.
    pub sizes: BTreeMap<String, usize>,
}

#[derive(Clone, Debug)]
pub struct Component {
    /// For a property, the condition that this component belongs to.
    pub part: Option<String>,
    pub index: Vec<i64>,
    /// `None` for a component left open in a claim that another one refutes.
    pub truth: Option<Truth>,
    pub computed: Option<Expr>,
    pub counterexample: Option<Counterexample>,
}

#[derive(Clone, Debug)]
pub struct Counterexample {
    pub point: Point,
    pub values: Option<Values>,
    /// What goes wrong at the point, when it is more than that two values differ.
    pub reason: Option<String>,
}

/// The two sides at a point, rounded. Their difference is worked out first, and then rounded.
#[derive(Clone, Copy, Debug)]
pub struct Values {
    pub printed: f64,
    pub computed: f64,
    pub difference: f64,
}

fn nested(shape: &[usize], items: &[Expr]) -> Expr {
    let Some((size, inner)) = shape.split_first() else { return items[0].clone() };
    Expr::Array(items.chunks(items.len() / size).map(|row| nested(inner, row)).collect())
}

/// The point without the theories' auxiliary symbols, which its other values determine.
fn state(point: &Point) -> Point {
    point.clone().into_iter().filter(|own| !own.0.starts_with('_')).collect()
}

fn values_at(session: &mut Session, problem: &Problem, point: &Point, equation: &Equation) -> Option<Values> {
    let mut site = session.site(problem, point).ok()?;
    let [printed, computed, difference] = [&equation.printed, &equation.quantity, &equation.gap]
        .map(|x| session.value_at(&mut site, x).ok().and_then(|value| session.ring.approximate(&value)));
    Some(Values { printed: printed?, computed: computed?, difference: difference? })
}

/// The frame that the proof gave, and the definitions that were evaluated.
fn grounds(session: &Session) -> (Vec<Expr>, Vec<&'static str>) {
    let library = session.library.as_ref().map(|own| own.0.borrow());
    let all = library.as_deref().unwrap_or(session);
    let keys = (1..=all.lists["coordinates"].len()).map(|place| format!("frame {place}"));
    let fields = keys.filter(|key| all.asked.contains(key)).filter_map(|key| all.found.get(&key));
    (fields.cloned().collect(), all.used.iter().chain(&session.used).copied().collect())
}

impl Theorem {
    /// A refutation in an instance, as one of the statement. Its points give the sizes, and each diagonal matrix.
    pub(crate) fn at_sizes(self, at: &AtSizes, instance: &Statement) -> Self {
        let (mut own, mut given) = (self.0, Point::new());
        for definition in &instance.define {
            if let [Expr::Name(name), value] = definition.children()[..]
                && (at.sizes.contains_key(name) || at.diagonal.contains(name))
            {
                given.insert(name.clone(), value.clone());
            }
        }
        let in_components = own.components.iter_mut().flat_map(|component| &mut component.counterexample);
        in_components.chain(&mut own.counterexample).for_each(|example| example.point.extend(given.clone()));
        Self(Judgement { sizes: at.sizes.clone(), ..own })
    }

    /// From a theorem that shows that the hypotheses allow a point, and a goal that has been proved.
    pub(crate) fn for_every_size(mut self, claim: &Claim, conditions: &[Expr], goal: &anholon_indexed::Goal) -> Self {
        let (claim, conditions, definitions) = (claim.clone(), conditions.into(), goal.definitions().collect());
        let (computed, found_frame) = Default::default();
        (self.0.lemmas, self.0.spaces) = (goal.lemmas.clone(), goal.spaces.clone());
        Self(Judgement { claim, conditions, definitions, computed, found_frame, ..self.0 })
    }

    pub(crate) fn new(claim: Claim, session: &mut Session, problem: &Problem, entry: &Entry, ruling: Ruling) -> Self {
        let at_point =
            |why: &str| Counterexample { point: state(&entry.point), values: None, reason: Some(why.into()) };
        let (found_frame, definitions) = grounds(session);
        let mut judgement = Judgement {
            claim,
            truth: entry.verdict,
            conditions: entry.conditions.clone(),
            lemmas: ruling.lemmas,
            computed: None,
            components: Vec::new(),
            counterexample: ruling.reason.map(at_point),
            spaces: problem.spaces.clone(),
            is_generic: problem.is_generic && !session.lists["parameters"].is_empty(),
            found_frame,
            definitions,
            sizes: BTreeMap::new(),
        };
        let (Goal::Equal(Equalities { equations, quantity, .. }), Evidence::Components { computed, differ, .. }) =
            (&problem.goal, &entry.evidence)
        else {
            return Self(judgement);
        };
        for (place, (Equation { part, index, .. }, truth)) in equations.iter().zip(ruling.components).enumerate() {
            let (part, index, computed) = (part.clone(), index.clone(), computed.get(place).cloned());
            judgement.components.push(Component { part, index, truth, computed, counterexample: None });
        }
        for (place, point) in differ {
            let values = values_at(session, problem, point, &equations[*place]);
            let example = Counterexample { point: state(point), values, reason: None };
            judgement.counterexample.get_or_insert_with(|| example.clone());
            judgement.components[*place].counterexample = Some(example);
        }
        if let Some(quantity) = quantity {
            judgement.computed = (computed.len() == quantity.items.len()).then(|| nested(&quantity.shape(), computed));
            judgement.components.retain(|_| !quantity.axes.is_empty());
        }
        Self(judgement)
    }
}
