//! Definitions, the user's and the theories' alike.

use anholon_statement::prelude::*;
use rustc_hash::FxHashMap;

/// Who wrote a formula, which decides the names that it sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    User,
    Theory,
    Proof,
}

/// `name(parameters)[indices] = body`.
#[derive(Clone, Copy, Debug)]
pub struct Definition<'a> {
    pub name: &'a str,
    pub parameters: &'a [Expr],
    pub indices: &'a [Expr],
    pub body: &'a Expr,
    /// Tells it from any other, even one that shares its body.
    pub address: usize,
    pub scope: Scope,
    /// A theory's definition is public if it has one.
    pub doc: &'a str,
    /// As a theory prints it.
    pub text: &'static str,
    /// A user's definition has none.
    pub clauses: Option<&'a Clauses>,
}

/// What a theory says of a definition besides its value. docs/theories.md has the syntax.
#[derive(Debug, Default)]
pub struct Clauses {
    pub kind: Kind,
    pub needs: Vec<Obligation>,
    pub symmetries: Vec<Symmetry>,
    /// The space on which the quantity lives.
    pub on: Option<&'static str>,
    /// On that space, its value depends only on the values that its arguments have there.
    pub is_intrinsic: bool,
    /// The type of each slot, if it has one.
    pub slots: Vec<Option<Slot>>,
    pub parameter_types: Vec<ParameterType>,
}

#[derive(Debug, Default)]
pub enum Kind {
    #[default]
    Quantity,
    /// Indices that stand for things of one sort, such as `frame` or `coordinates`.
    Range(&'static str),
    /// It has no value, and is only needed by others.
    Obligation,
    Property(Property),
    Space(&'static Space),
}

#[derive(Debug)]
pub struct Obligation {
    /// A relation that must hold in each entry, or a value whose conditions are taken on.
    pub test: Expr,
    /// A comparison of integers, without which the obligation does not apply.
    pub when: Option<Expr>,
    pub message: &'static str,
    /// The entry of the system that a failure is blamed on: `key` or `key[item]`.
    pub blamed: Option<Expr>,
    /// Only this way of computing needs it, and the quantity has a value elsewhere too.
    pub is_generic: bool,
    /// It names an index, and so applies to each component apart.
    pub is_per_component: bool,
}

/// Exchanging two indices keeps a component, or changes its sign.
#[derive(Clone, Copy, Debug)]
pub struct Symmetry {
    pub slots: [usize; 2],
    pub is_alternating: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variance {
    Lower,
    Upper,
}

#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// The name of a range.
    pub range: &'static str,
    pub variance: Variance,
}

#[derive(Debug)]
pub enum ParameterType {
    Any,
    Index(Slot),
    Array(Vec<Option<Slot>>),
}

#[derive(Debug, Default)]
pub struct Property {
    /// Each is `label = array`. The property holds if all the arrays are 0.
    pub zeros: Vec<Expr>,
    /// It fails if one of these is identically 0, and lists them as conditions if not.
    pub regular: Vec<Expr>,
    pub lemmas: Vec<&'static str>,
    /// The zeros suffice for the property, which they cannot refute.
    pub is_sufficient: bool,
}

/// A set of states, which a claim is about if it uses a quantity that lives there.
#[derive(Debug, Default)]
pub struct Space {
    /// Symbols that have a meaning only there.
    pub own: Option<Expr>,
    /// A list of symbols, and their values there.
    pub solves: Option<[Expr; 2]>,
    /// What vanishes there besides.
    pub equations: Option<Expr>,
    /// What its own symbols stand for, if they are only names.
    pub meanings: Option<Expr>,
    /// A matrix that is regular at every point that a proof shows.
    pub regular: Option<Expr>,
}

impl<'a> Definition<'a> {
    pub fn new(equation: &'a Expr, scope: Scope) -> Result<Self> {
        let malformed = || Fault::invalid(format!("`{equation}` is not a definition"));
        let Expr::Relation(Relation::Equal, head, body) = equation else { return Err(malformed()) };
        let (head, indices) = if let Expr::Index(head, all) = &**head { (head, &all[..]) } else { (head, &[][..]) };
        let (name, parameters) = head.as_call().ok_or_else(malformed)?;
        let address = std::ptr::from_ref(equation).addr();
        Ok(Self { name, parameters, indices, body, address, scope, doc: "", text: "", clauses: None })
    }

    pub fn kind(&self) -> &'a Kind {
        self.clauses.map_or(&Kind::Quantity, |clauses| &clauses.kind)
    }

    pub fn is_property(&self) -> bool {
        matches!(self.kind(), Kind::Property(_))
    }
}

pub type Definitions<'a> = FxHashMap<&'a str, Definition<'a>>;

/// The user's definitions, by name.
pub fn definitions(equations: &[Expr]) -> Result<Definitions<'_>> {
    let named = equations.iter().map(|equation| Definition::new(equation, Scope::User).map(|one| (one.name, one)));
    let all: Definitions = named.collect::<Result<_>>()?;
    ensure!(all.len() == equations.len(), invalid, "a name is defined twice");
    Ok(all)
}

/// The name that an index or a parameter binds.
pub fn binder_name(binder: &Expr) -> Result<&str> {
    let (Expr::Name(name) | Expr::In(name, _)) = binder else {
        return Err(Fault::invalid(format!("`{binder}` cannot be an index or a parameter")));
    };
    Ok(name)
}
