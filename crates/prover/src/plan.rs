//! Which claims share a library. That is decided by what each one uses, so no claim changes another's verdict.

use std::collections::hash_map::Entry as Slot;

use anholon_logic::prelude::*;
use anholon_theories::BUILT_IN;

use crate::bases::{self, Arguments};

/// Claims that need no library are handed out in batches of this many.
const LONE_CLAIMS: usize = 16;
/// The claims of one library are shared out too, in up to so many batches of at least so many claims. Each batch works
/// out again what it needs of the library, so they are few.
const LIBRARY_BATCHES: usize = 4;
const LIBRARY_CLAIMS: usize = 100;

/// Claims of one variant, by position, to be worked on in turn.
pub struct Batch {
    pub variant: Option<String>,
    /// The units of the library, if they use one.
    pub library: Option<Hints>,
    pub claims: Vec<usize>,
}

impl Batch {
    fn divided(&self) -> impl Iterator<Item = Self> {
        let count = 1 << (self.claims.len() / LIBRARY_CLAIMS).clamp(1, LIBRARY_BATCHES).ilog2();
        let part = |claims: &[usize]| Self {
            variant: self.variant.clone(),
            library: self.library.clone(),
            claims: claims.into(),
        };
        self.claims.chunks(self.claims.len().div_ceil(count)).map(part)
    }
}

/// The formulas that a claim's verdict depends on.
pub struct Reach<'w> {
    /// The system's, and the definitions that it and the claim use.
    pub shared: Vec<&'w Expr>,
    pub own: Vec<&'w Expr>,
    /// Whether it uses a definition that is worth keeping for other claims.
    pub needs_library: bool,
}

fn names<'e>(formula: &'e Expr, all: &mut BTreeSet<&'e str>) {
    all.extend(formula.as_call().map(|call| call.0));
    formula.parts().for_each(|part| names(part, all));
}

impl<'w> Reach<'w> {
    /// The order of the formulas is the same whichever side is the quantity, and wherever a definition stands.
    pub fn of(world: &World<'w>, claim: &'w Claim) -> Self {
        let mut own = match &claim.asserts {
            Assertion::Equal { quantity, printed, .. } => vec![quantity, printed],
            Assertion::Holds(property) => vec![property],
        };
        own.sort_by_cached_key(|side| side.to_string());
        own.extend(claim.restrictions.iter().chain(&claim.given));
        let (assumptions, mut named) = (&world.statement.symbols.assume, BTreeSet::new());
        own.iter().copied().chain(assumptions).for_each(|formula| names(formula, &mut named));
        let is_geometry =
            |name: &str| BUILT_IN.module_of(name).is_some_and(|own| own != "elementary") && BUILT_IN.is_public(name);
        let needs_library =
            claim.on.is_some() || named.iter().any(|name| world.user.contains_key(name) || is_geometry(name));
        let mut shared: Vec<_> = world.system.values().copied().filter(|_| needs_library).chain(assumptions).collect();
        shared.iter().for_each(|formula| names(formula, &mut named));
        let mut waiting: Vec<_> =
            named.into_iter().chain(world.overrides.keys().copied().filter(|_| needs_library)).collect();
        let mut used = BTreeMap::new();
        while let Some(name) = waiting.pop() {
            if let Some(definition) = world.user.get(name).or(world.overrides.get(name))
                && used.insert(name, definition.body).is_none()
            {
                let mut further = BTreeSet::new();
                definition.indices.iter().chain([definition.body]).for_each(|part| names(part, &mut further));
                waiting.extend(further);
            }
        }
        shared.extend(used.into_values());
        Self { shared, own, needs_library }
    }
}

/// The units for these arguments, chosen once.
#[derive(Default)]
pub struct Units(FxHashMap<Arguments, Result<Hints>>);

impl Units {
    pub fn get(&mut self, world: &Rc<World>, arguments: Arguments, deadline: &Deadline) -> Result<Hints> {
        match self.0.entry(arguments) {
            Slot::Occupied(known) => known.get().clone(),
            Slot::Vacant(slot) => {
                let hints = bases::choose(world, slot.key(), deadline);
                slot.insert(hints).clone()
            }
        }
    }
}

pub fn batches(statement: &Statement, deadline: &Deadline) -> Vec<Batch> {
    let (mut worlds, mut open, mut all) = (BTreeMap::new(), FxHashMap::default(), Vec::<Batch>::new());
    for (position, claim) in statement.claims.iter().enumerate() {
        let variant = claim.variant.as_deref();
        let (world, units) =
            worlds.entry(variant).or_insert_with(|| (World::new(statement, &BUILT_IN, variant), Units::default()));
        // A fault here is met again in the claim that it belongs to.
        let library = world.as_ref().ok().and_then(|world| {
            let reach = Some(Reach::of(world, claim)).filter(|reach| reach.needs_library)?;
            Some(units.get(world, Arguments::of(&reach.shared), deadline).unwrap_or_default())
        });
        let key = (variant, library.clone().map(|own| (own.angles, own.exponents)));
        let has_room = |place: &usize| library.is_some() || all[*place].claims.len() < LONE_CLAIMS;
        let place = open.get(&key).copied().filter(has_room).unwrap_or_else(|| {
            all.push(Batch { variant: claim.variant.clone(), library, claims: Vec::new() });
            all.len() - 1
        });
        open.insert(key, place);
        all[place].claims.push(position);
    }
    all.iter().flat_map(Batch::divided).collect()
}
