//! The built-in names, until the checker lists them.

#[rustfmt::skip]
pub const OPERATORS: &[&str] = &["diff", "subs", "sum", "table", "det", "inverse", "rank", "bracket", "lie", "partial", "on_constraints"];
#[rustfmt::skip]
pub const PROPERTIES: &[&str] = &["isotropic", "helmholtz", "generates", "extends", "in_distribution", "orthogonal_to_distribution", "orthonormal", "nonzero", "nowhere_zero", "invariant", "same_set", "largest_invariant", "projects_to"];
#[rustfmt::skip]
pub const QUANTITIES: &[(&str, bool)] = &[("metric", false), ("inverse_metric", false), ("christoffel", false), ("riemann", false), ("ricci", false), ("scalar_curvature", false), ("levi_civita", false), ("frame", false), ("coframe", false), ("frame_metric", false), ("structure", false), ("flag_ranks", false), ("growth_vector", false), ("connection", false), ("schouten", false), ("wagner", false), ("extended_metric", false), ("extended_inverse_metric", false), ("wagner_mu", false), ("wagner_connection", true), ("wagner_curvature", true), ("frobenius_curvature", false), ("geodesic_curvature", false), ("nonholonomic_field", false), ("variational_field", false), ("regular_field", false), ("singular_field", false), ("acceleration", false), ("hessian", true), ("euler_lagrange", true), ("helmholtz_phi", false), ("sigma", false), ("momenta", false), ("multiplier", false), ("differential", true), ("hamiltonian_field", true), ("extension", true)];
