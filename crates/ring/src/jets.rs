//! Derivatives of arbitrary functions. There may be thousands at the same arguments, so those are kept once.

use std::hash::{BuildHasher, Hash, Hasher};

use crate::prelude::*;

/// The arguments of a jet, without their conditions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JetArguments(Rc<Examined>);

#[derive(Debug, PartialEq, Eq)]
struct Examined {
    hash: u64,
    items: Vec<Scalar>,
    contents: Contents,
}

impl Hash for JetArguments {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl std::ops::Deref for JetArguments {
    type Target = [Scalar];

    fn deref(&self) -> &[Scalar] {
        &self.0.items
    }
}

impl JetArguments {
    pub(super) fn new(ring: &Ring, arguments: &[Scalar]) -> Self {
        let items: Vec<_> = arguments.iter().map(Scalar::bare).collect();
        let (hash, contents) = (rustc_hash::FxBuildHasher.hash_one(&items), ring.contents(&items));
        Self(Rc::new(Examined { hash, items, contents }))
    }

    pub(super) fn contents(&self) -> Contents {
        self.0.contents.clone()
    }
}

impl Ring {
    pub fn jet(&mut self, function: &str, orders: Vec<usize>, arguments: &[Scalar]) -> Result<Scalar> {
        Ok(self.jet_at(function, orders, JetArguments::new(self, arguments))?.under(&Conditions::of(arguments)))
    }

    pub(super) fn jet_at(&mut self, function: &str, orders: Vec<usize>, arguments: JetArguments) -> Result<Scalar> {
        within(orders.iter().sum(), DERIVATIVE_ORDER, "for the order of a derivative")?;
        self.intern(Generator::Jet { function: function.into(), orders, arguments }).map(Scalar::from)
    }
}
