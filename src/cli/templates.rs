//! The audit files that `anholon init` prints.

use clap::ValueEnum;
use clap::builder::PossibleValue;

#[derive(Clone, Copy, Debug)]
pub struct Template {
    name: &'static str,
    about: &'static str,
    pub text: &'static str,
}

macro_rules! templates {
    ($($name:literal => $about:literal,)+) => {
        &[$(Template { name: $name, about: $about, text: include_str!(concat!("../../examples/", $name, ".toml")) }),+]
    };
}

/// A line for each file of examples/. The first is the default.
const TEMPLATES: &[Template] = templates! {
    "identities" => "Plain identities, with no system",
    "inverse-problem" => "Whether a system is variational, and its Lagrangian",
    "riemannian" => "A metric of any signature, and its curvature",
    "nonholonomic" => "A kinetic energy with linear constraints, its connection and its motion",
    "cart-pole" => "Equations of motion as printed, with an input and friction",
    "two-link-arm" => "A robot's mass matrix, Coriolis terms and torques",
    "spherical-pendulum" => "A constraint that is not solved, and a paper's own multiplier",
    "charged-particle" => "Magnetic terms, momenta and Hamilton's equations",
    "wagner" => "The Wagner tensor, in a frame that is found",
    "theorem" => "Claims about arbitrary functions",
    "every-dimension" => "Theorems with abstract indices, for every size",
    "variational" => "Which nonholonomic motions are variational: invariant sets",
    "chaplygin-sleigh" => "A knife edge: the momentum equation and the nonholonomic bracket",
    "suslov" => "Equations on a Lie algebra, with a singular invariant measure",
    "chaplygin-ball" => "An almost Poisson bracket, and its Hamiltonisation",
    "veselova" => "A flow in vectors, with integrals on a level set",
    "routh-sphere" => "A rolling body and its three integrals",
    "snakeboard" => "Symmetries and momentum maps",
    "turning-table" => "Affine constraints, and the energy that they conserve",
    "kovalevskaya" => "An integrable top, and the search for its quartic integral",
    "kepler" => "A canonical system, and the algebra of its integrals",
    "kerr" => "A black hole, its curvature and a Killing tensor",
};

impl Default for Template {
    fn default() -> Self {
        TEMPLATES[0]
    }
}

impl ValueEnum for Template {
    fn value_variants<'a>() -> &'a [Self] {
        TEMPLATES
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name).help(self.about))
    }
}
