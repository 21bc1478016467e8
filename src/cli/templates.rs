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
    "wagner" => "The Wagner tensor, in a frame that is found",
    "theorem" => "Claims about arbitrary functions",
    "variational" => "Which nonholonomic motions are variational: invariant sets",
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
