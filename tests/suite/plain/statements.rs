//! Seeded random statements. They are small, and lean towards what is true only away from a degenerate set.

use quickcheck::{Arbitrary, Gen};

use super::mechanics::{COORDINATES, Constraint, System};

/// With their usual arguments.
pub const FUNCTIONS: [&str; 3] = ["f(x)", "g(x)", "h(x, y)"];

/// In every pattern, each of `$1` and `$2` stands for one random formula, `$v` for a variable and `$q` for a coordinate.
const FORMS: &[&str] = &[
    "$1 + $2",
    "$1 - $2",
    "$1*$2",
    "$1*$2",
    "$1/$2",
    "$1^2",
    "sqrt($1)",
    "sqrt($1^2*$2)",
    "abs($1)",
    "$1^(3/2)",
    "sin($v)*$1",
    "exp($v)*$1",
    "log($1)",
    "diff($1, $v)",
    "diff($v*$1, $v)",
    "subs($1, $v = $2)",
    "subs($1, x = y, y = x)",
    "sum(k in 1..2, k*$1^k)",
    "sum(w in [$1, $v], w^2)",
    "sum(w in [x, y], diff($1, w))",
    "det([[$1, $v], [1, $2]])",
];

/// In a definition, x and y may be parameters that hide the symbols.
const DEFINITIONS: [(&str, &[&str]); 6] = [
    ("whole", &["$1", "diff($1, x)"]),
    ("hiding(x)", &["x*$1", "x^2 + whole", "x*f", "sum(y in [x, 2], x*y)"]),
    ("swapped(y, x)", &["x - 2*y", "x^2*$1 + y", "hiding(y)/x"]),
    ("slope(x)", &["diff(x^2*y, x)", "diff(f(x), x)", "diff(exp(x)*$1, x)", "diff(x^3*y, x, y)", "diff(x*abs(x), x)"]),
    (
        "fixed(x)",
        &["subs(x*y + x, x = 1)", "subs(x^2*y, y = 2)", "subs(x - y^2, x = y, y = x)", "subs(y/x, x = x + y)"],
    ),
    ("rate(F, w)", &["diff(F, w)", "w*diff(F, w, 2)", "subs(F, w = 0)", "diff(diff(F, w), x)", "diff(w^2*F, w)"]),
];
const USES: &[&str] =
    &["whole", "hiding($1)", "swapped($1, $2)", "slope($1)", "slope($v)", "fixed($1)", "rate($1, $v)"];

/// `quantity == printed | where; ... | given`.
const CALCULUS: &[&str] = &[
    "$1 == $2",
    "$1 == 0",
    "$1 == $1",
    "$1*$2/$2 == $1",
    "sqrt($1^2) == $1",
    "sqrt($1*$2) == sqrt($1)*sqrt($2)",
    "sqrt($1)^2 == $1",
    "abs($1*$v) == $v*abs($1)",
    "log($1^2) == 2*log($1)",
    "diff($1*$2, $v) == diff($1, $v)*$2 + $1*diff($2, $v)",
    "diff(abs($1), $v) == diff($1, $v)",
    "$1 == subs($1, x = 0) | x = 0",
    "$1 == subs($1, x = 0) | x*y = 0",
    "$1 == subs($1, y = x) | (x - y)^2 = 0",
    "diff($1, x) == diff($1, y) | x = y",
    "$1 == 0 | $1*$2 = 0",
    "$1 == $2 | $1^2 = $2^2; $1*$2 > 0",
    "abs($1) == $1 | sqrt($v^2*$1) = 0",
    "abs($1) == $1 | sqrt($1) = $v",
    "abs($v) == $v | $v^a = 1",
    "$v/$v == 1 | y = diff($v*abs($v), $v)",
    "$1 == 0 | $1^2 + $2^2 = 0",
    "rank([[$1, $v], [$2, x]]) == 2",
    "rank([[$1, $2]]) == 1 | $v = 0",
    "abs($v) == $v | rank([[$v, $1]]) <= 1; $v^3 >= 0",
];
const JETS: &[&str] = &[
    "diff(f*$1, x) == f*$1 + f*diff($1, x) | | diff(f, x) = f",
    "diff(f*$1, x) == f*$1 + f*diff($1, x) | diff(f, x) = f",
    "diff(f, x, 2) == f | diff(f, x) = f",
    "diff(g, x)*$1 == 2*f*diff(f, x)*$1 | | g = f^2",
    "diff(h, x, y) == 0 | | diff(h, y) = 0",
    "diff(h*$1, y) == 0 | h = 0",
    "f(y) == 0 | | f = 0",
    "f(y) == f | x^2 = y^2",
    "diff(f, x)*g == 0 | | f*g = 0",
    "abs(f) == f | | g = sqrt(x^2*f)",
    "g*diff(g, x) == f*diff(f, x) | | g = abs(f)",
    "h/h == 1 | | h = sqrt(f^2 + g^2)",
    "diff(f($1), x) == subs(diff(f, x), x = $1)*diff($1, x)",
    "h($1, x) == subs(h, x = $1, y = x)",
    "h($1, x) == subs(subs(h, x = $1), y = x)",
    "$1 == $2",
    "$1 == 0",
];
const MOTION: &[&str] = &[
    "acceleration[$q] == 0",
    "acceleration[$q] == 0 | $v = 0",
    "$1*acceleration[$q] == $1*motion_derivative($q_dot)",
    "constraint_multipliers[1] == 0",
    "constraint_multipliers[1] == $1 | $v = 0",
    "motion_derivative($1) == 0",
    "motion_derivative($q) == $q_dot | $1 = 0",
    "on_constraints($1) == $1",
    "on_constraints(z_dot) == $1",
    "z_dot == y*x_dot",
    "diff(acceleration[$q], $v) == 0",
    "subs(acceleration[$q], $v = 1) == 0",
    "$v == 0 | acceleration[$q] = 0",
    "christoffel[$q,x,y] == 0",
    "christoffel[x,$q,$q] == $1 | $v = 0",
    "distribution_rank == 2",
    "distribution_rank == 2 | $q = 0",
    "distribution_rank == 3 | $q = 0",
];

pub const CONSTRAINTS: &[Constraint] = &[
    Constraint { written: "z_dot = y*x_dot", vanishing: &["z_dot - y*x_dot"], chart: Some("z_dot = y*x_dot") },
    Constraint {
        written: "z_dot - x*y_dot - a*x*x_dot",
        vanishing: &["z_dot - x*y_dot - a*x*x_dot"],
        chart: Some("z_dot = x*y_dot + a*x*x_dot"),
    },
    Constraint { written: "z_dot = x_dot/y", vanishing: &["z_dot - x_dot/y"], chart: Some("z_dot = x_dot/y") },
    Constraint {
        written: "z_dot = x_dot*y_dot",
        vanishing: &["z_dot - x_dot*y_dot"],
        chart: Some("z_dot = x_dot*y_dot"),
    },
    Constraint {
        written: "z = x*y",
        vanishing: &["z_dot - x*y_dot - y*x_dot", "z - x*y"],
        chart: Some("z = x*y, z_dot = x*y_dot + y*x_dot"),
    },
    Constraint { written: "x*y_dot", vanishing: &["x*y_dot"], chart: None },
    Constraint { written: "x*z_dot - y*x_dot", vanishing: &["x*z_dot - y*x_dot"], chart: None },
    Constraint { written: "cos(z)*y_dot - sin(z)*x_dot", vanishing: &["cos(z)*y_dot - sin(z)*x_dot"], chart: None },
    Constraint { written: "x^2 + y^2 - 1", vanishing: &["2*x*x_dot + 2*y*y_dot", "x^2 + y^2 - 1"], chart: None },
];
const KINETIC_ENERGIES: &[&str] = &[
    "(x_dot^2 + y_dot^2 + z_dot^2)/2",
    "(m*x_dot^2 + x^2*y_dot^2 + z_dot^2)/2",
    "(x_dot^2 + y_dot^2 - z_dot^2)/2",
    "(x_dot^2 + y_dot^2 + z_dot^2)/2 + y*x_dot*y_dot",
    "(x_dot^2 + y_dot^2 + a*z_dot^2)/2",
];

pub struct Dice(Gen);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Gen::from_size_and_seed(100, seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.choose(&Vec::from_iter(0..bound)).copied().unwrap()
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        *self.0.choose(items).unwrap()
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        items.sort_by_cached_key(|_| u64::arbitrary(&mut self.0));
    }
}

#[derive(Clone)]
pub struct Claim {
    pub id: String,
    pub sides: [String; 2],
    pub restrictions: Vec<String>,
    pub given: Vec<String>,
}

#[derive(Clone)]
pub struct Statement {
    pub coordinates: [&'static str; 3],
    pub system: Option<System>,
    pub definitions: Vec<(String, String)>,
    pub claims: Vec<Claim>,
}

struct Writer {
    dice: Dice,
    variables: &'static [&'static str],
    leaves: &'static [&'static str],
    forms: Vec<&'static str>,
}

impl Writer {
    fn filled(&mut self, pattern: &str, depth: usize) -> String {
        let mut text =
            pattern.replace("$v", self.dice.pick(self.variables)).replace("$q", self.dice.pick(&COORDINATES));
        for hole in ["$1", "$2"].into_iter().filter(|hole| pattern.contains(hole)) {
            let is_leaf = self.dice.below(depth + 1) == 0;
            let form = self.dice.pick(if is_leaf { self.leaves } else { &self.forms });
            text = text.replace(hole, &format!("({})", self.filled(form, depth.saturating_sub(1))));
        }
        text
    }
}

impl Statement {
    /// By turns: calculus with definitions, the same with arbitrary functions, and a system.
    pub fn random(seed: u64, count: usize) -> Self {
        let (dice, kind) = (Dice::new(seed), seed % 3);
        let leaves = &["x", "y", "x", "y", "a", "m", "2", "x - y", "x*y", "x - 1", "$v + a"];
        let mut writer = Writer { dice, variables: &["x", "y"], leaves, forms: FORMS[..9].to_vec() };
        let mut statement =
            Self { coordinates: COORDINATES, system: None, definitions: Vec::new(), claims: Vec::new() };
        if kind == 2 {
            let Writer { dice, .. } = &mut writer;
            let constraint = (dice.below(8) > 0).then(|| dice.pick(CONSTRAINTS));
            let [kinetic_energy, potential] =
                [KINETIC_ENERGIES, &["0", "m*y", "x*z", "1/x"]].map(|all| dice.pick(all).into());
            statement.system = Some(System { kinetic_energy, potential, constraint });
            (writer.variables, writer.leaves) =
                (&["x", "y", "z", "x_dot", "y_dot", "z_dot"], &["$v", "$v", "$v*$q", "a"]);
        } else {
            for (head, bodies) in DEFINITIONS {
                let body = writer.dice.pick(bodies);
                statement.definitions.push((head.into(), writer.filled(body, 0)));
            }
            writer.forms = [FORMS, USES, USES].concat();
            writer.leaves = if kind == 1 { &["x", "y", "f", "g", "h", "a", "f(y)", "x*f"] } else { writer.leaves };
        }
        for number in 0..count {
            let pattern = writer.dice.pick([CALCULUS, JETS, MOTION][kind as usize]);
            let line = writer.filled(pattern, if kind == 0 { 2 } else { 1 }) + "||";
            let cells: Vec<_> = line.split('|').collect();
            let list =
                |cell: &str| cell.split(';').map(str::trim).filter(|own| !own.is_empty()).map(String::from).collect();
            let sides = <[&str; 2]>::from(cells[0].trim().split_once(" == ").unwrap()).map(String::from);
            let (id, restrictions, given) = (format!("s{seed}c{number}"), list(cells[1]), list(cells[2]));
            statement.claims.push(Claim { id, sides, restrictions, given });
        }
        statement
    }

    /// As an audit file.
    pub fn file(&self) -> String {
        let mut file = format!("[symbols]\ncoordinates = {:?}\nreal = ['a']\npositive = ['m']\n", self.coordinates);
        file += &format!("functions = {FUNCTIONS:?}\n");
        if let Some(System { kinetic_energy, potential, constraint }) = &self.system {
            file += &format!("[system]\nkinetic_energy = '{kinetic_energy}'\npotential = '{potential}'\n");
            file.extend(constraint.map(|own| format!("constraints = ['{}']\n", own.written)));
        }
        file += "[define]\n";
        file.extend(self.definitions.iter().map(|(head, body)| format!("'{head}' = '{body}'\n")));
        for Claim { id, sides: [quantity, printed], restrictions, given } in &self.claims {
            file += &format!("[[claim]]\nid = '{id}'\nquantity = '{quantity}'\nprinted = '{printed}'\n");
            file += &format!("where = {restrictions:?}\ngiven = {given:?}\n");
        }
        file
    }

    pub fn with(&self, claims: &[Claim]) -> Self {
        Self { claims: claims.to_vec(), ..self.clone() }
    }
}
