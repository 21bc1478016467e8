//! Claims about real sets, and claims under `where` and `given`, on systems whose answers are known.

use anholon::{Options, compute};

use crate::support::decide;

const PLANE: &str = "[symbols]\ncoordinates = ['x', 'y']\nreal = ['a', 'b']\npositive = ['m', 'k']\n";
const SPACE: &str = "[symbols]\ncoordinates = ['x', 'y', 'z']\nreal = ['a', 'b']\npositive = ['m', 'k', 'J']\n";

#[test]
fn identities_hold_where_equations_and_inequalities_force_them() {
    decide(
        SPACE,
        "verified | x^2 == y^2 | x = y
        refuted  | x == y | x^2 = y^2
        verified | x == y | x^2 = y^2; x > 0; y > 0
        verified | x == y | x^3 = y^3
        verified | x == 0 | x^5 = 0
        verified | x*y == 0 | x^2 + y^2 = 0
        verified | x == y | (x - y)^2 + (z - 1)^2 = 0
        verified | x == sin(y) | (x - sin(y))^2 + m*z^2 = 0
        verified | 2*x^2 == 1 | (x^2 + y^2 - 1)^2 + (x - y)^2 = 0
        verified | y == 0 | x*y = 0; x != 0
        refuted  | y == 0 | a*y = 0
        verified | y == 0 | (m + k)*y = 0
        refuted  | y == 0 | (m - k)*y = 0
        verified | sin(x) == 0 | x = 0
        verified | cos(x) == -1 | x = pi
        refuted  | cos(x) == 1 | sin(x) = 0
        verified | cos(x)^2 == 1 | sin(x) = 0
        verified | sin(x) == 0 | cos(x) = 1
        verified | cos(x)*cos(y) == 1 | cos(x) + cos(y) = 2
        verified | exp(x) == exp(y)*exp(z) | x = y + z
        verified | abs(x) == x | x = y^2
        verified | sqrt(x^2) == x | x > 1
        verified | sqrt(x) == 2 | x = 4
        verified | x == 1 | x >= 1; x <= 1
        verified | x + y == 0 | x >= 0; y >= 0; m*x + k*y = 0
        verified | z^2 == 1 | x + y + z = 0; x*y + y*z + z*x = -1; x*y*z = 0; z != 0
        refuted  | x == y | x^2 + y^2 = 5; x*y = 2
        refuted  | x == 5 | (x - 5)^2 + (y - 7)^2 = 1
        invalid  | x == 0 | x^2 + x + 1 = 0
        invalid  | x == 0 | x^4 - x + 1 = 0
        invalid  | x == 0 | x > 1; y > 1; x*y = 1
        invalid  | x == 0 | x^2 + y^2 = 1; x > 2
        invalid  | x == 0 | x > y; y > z; z > x
        invalid  | x == 0 | sin(x) = 0; cos(x) = 0",
    );
}

#[test]
fn sets_are_compared_over_the_reals_for_every_parameter() {
    decide(
        SPACE,
        "verified | same_set([[x*y]], [[x], [y]])
        verified | same_set([[x^2, y^3]], [[x, y]])
        verified | same_set([[x^2 + y^2]], [[x, y]])
        verified | same_set([[m*x^2 + k*y^4 + (2 + cos(x))*z^2]], [[x, y, z]])
        verified | same_set([[x^2 + x*y + y^2]], [[x, y]])
        verified | same_set([[x^2 + y^2 + z^2 - x*y - y*z - z*x]], [[x - y, y - z]])
        verified | same_set([[(x^2 + y^2)*z]], [[z], [x, y]])
        verified | same_set([[x^2 + 1]], [[1]])
        verified | same_set([[exp(x)*y]], [[y]])
        verified | same_set([[sin(2*x)]], [[sin(x)], [cos(x)]])
        verified | same_set([[sin(x)]], [[cos(x) - 1], [cos(x) + 1]])
        verified | same_set([[y - x^2, z - x^3]], [[y - x^2, z - x*y, x*z - y^2]])
        verified | same_set([[x^2 - m]], [[x - sqrt(m)], [x + sqrt(m)]])
        verified | same_set([[x^2 - 2]], [[x - sqrt(2)], [x + sqrt(2)]])
        verified | same_set([[abs(x) - 1]], [[x - 1], [x + 1]])
        verified | same_set([[sqrt(x^2 + y^2) - 1]], [[x^2 + y^2 - 1]])
        verified | same_set([[x/(y^2 + y + 1)]], [[x]])
        verified | same_set([[a*x]], [[x], [a]])
        verified | same_set([[a*x]], [[x]]) | a != 0
        verified | same_set([[(x + y)^2, (x - y)^2]], [[x, y]])
        verified | same_set([[x^2 - y*z, y^2, z - 1]], [[x, y, z - 1]])
        refuted  | same_set([[a*x]], [[x]])
        refuted  | same_set([[(m - 3*k)*x]], [[x]])
        refuted  | same_set([[x^2 + a*y^2]], [[x, y]])
        refuted  | same_set([[sin(x)]], [[x]])
        refuted  | same_set([[sin(x)]], [[cos(x) - 1]])
        refuted  | same_set([[x^2 - 2]], [[x - sqrt(2)]])
        refuted  | same_set([[y^2 - x^2*(x - 1), x]], [[1]])
        refuted  | same_set([[x^2 - z*y^2, z + 1]], [[1]])
        refuted  | same_set([[2*sin(x) - 1]], [[1]])
        refuted  | same_set([[x*y, x*z]], [[x], [y]])
        refuted  | same_set([[x^2 + y^2 - 1, x^2 - y]], [[1]])
        undecided | same_set([[x/y]], [[x]])",
    );
}

#[test]
fn zeros_are_found_or_excluded() {
    decide(
        SPACE,
        "verified | nowhere_zero(1 + x^2)
        verified | nowhere_zero(x^2 - x + 1)
        verified | nowhere_zero((x*y - 1)^2 + x^2)
        verified | nowhere_zero([sin(x), cos(x)])
        verified | nowhere_zero(3 + sin(x) + cos(y))
        verified | nowhere_zero(2*sin(x) + 2*cos(x) - 3)
        verified | nowhere_zero(m*x^2 + k*y^2) | x != 0
        verified | nowhere_zero(x*y - 1) | x > 1; y > 1
        verified | nowhere_zero(sqrt(1 + x^2) - x)
        verified | nowhere_zero(cosh(x))
        refuted  | nowhere_zero(x^2 + a)
        refuted  | nowhere_zero(1 + cos(x))
        refuted  | nowhere_zero(x^2 - x - 1)
        refuted  | nowhere_zero(exp(x) - 2)
        refuted  | nowhere_zero((x - 10)^2 + (y + 7)^2)
        refuted  | nowhere_zero(m - k*J)
        verified | nonzero(x)
        verified | nonzero(a*x + 1)
        verified | nonzero(a*x + (1 - a)*y)
        verified | nonzero(m*sin(x)*cos(y) + a)
        verified | nonzero((a*x + b*y + x*y)/(x - a))
        verified | nonzero([a*x, (a - 1)*y])
        verified | nonzero(sin(x + a))
        refuted  | nonzero(a*x)
        refuted  | nonzero((m - 2)*x + (k - m)*y)
        refuted  | nonzero(sin(a*x))
        refuted  | nonzero(sin(x)^2 + cos(x)^2 - 1)",
    );
}

#[test]
fn invariance_is_not_pointwise() {
    decide(
        PLANE,
        "verified | invariant([-y, x], [x^2 + y^2 - m])
        verified | invariant([x*(1 - x^2 - y^2) - y, y*(1 - x^2 - y^2) + x], [x^2 + y^2 - 1])
        verified | invariant([x*(a - y), y*(x - b)], [x*y])
        verified | invariant([y, x], [x^2 + y^2])
        verified | invariant([x, 1], [x^3])
        verified | invariant([2*x, 3*y], [y^2 - x^3])
        verified | invariant([1, 1], [x^2 + 1])
        verified | invariant([sin(x), 1], [x])
        verified | invariant([exp(x) - 1, 1], [x])
        verified | invariant([y, -m*sin(x)], [sin(x), y])
        verified | invariant([y, -m*sin(x)], [y^2/2 - m*cos(x) - a])
        verified | invariant([(x - 1)/x, 1], [x - 1])
        verified | invariant([y, 0], [[x, y], [y - 1]])
        verified | invariant([1, 0], [[x, y], [y]])
        verified | invariant([a, 1], [x]) | a = 0
        verified | invariant([sin(a), 1], [x]) | a = pi
        verified | invariant([x*sqrt(1 + y^2), 1], [x])
        refuted  | invariant([1, 0], [x^2])
        refuted  | invariant([1, 0], [x^7])
        refuted  | invariant([1, 0], [x^2 + y^2])
        refuted  | invariant([a, 1], [x])
        refuted  | invariant([1, 0], [y^2 - x^3])
        refuted  | invariant([1 - cos(x), 1], [sin(x)])
        refuted  | invariant([cos(x), 1], [x])
        refuted  | invariant([(m - k)*y, 0], [x])
        refuted  | invariant([1 - x, y], [y^2 - x^2*(x - 1), y])
        refuted  | invariant([1, 0], [[x, y], [y - x^3]])
        undecided | invariant([1/y, 0], [y])
        undecided | invariant([sqrt(abs(x)), 0], [x])",
    );
}

#[test]
fn largest_invariant_sets_are_checked_and_found() {
    decide(
        PLANE,
        "verified | largest_invariant([y, -x - k*y], [y], [[x, y]])
        verified | largest_invariant([y, -m*sin(x) - k*y], [y^2], [[y, sin(x)]])
        verified | largest_invariant([y, x - x^3], [y], [[y, x], [y, x - 1], [y, x + 1]])
        verified | largest_invariant([1, 0], [x], [[1]])
        verified | largest_invariant([y, a*x], [y], [[x, y], [a, y]])
        verified | largest_invariant([y, -sin(x)], [x], [[x, y]])
        verified | same_set(largest_invariant([y, x*(x - a)], [y]), [[y, x*(x - a)]])
        verified | same_set(largest_invariant([y, -x], [x^2 + 2*y^2 - 1]), [[1]])
        verified | same_set(largest_invariant([y, -m*x], [x^2 + y^2 - 1]), [[m - 1, x^2 + y^2 - 1]])
        verified | same_set(largest_invariant([x, -y], [x*y*(x + y - 1)]), [[x], [y]])
        refuted  | largest_invariant([y, -m*sin(x) - k*y], [y], [[y, x]])
        refuted  | largest_invariant([y, a*x], [y], [[x, y]])
        refuted  | largest_invariant([y, -x], [y], [[y]])
        refuted  | largest_invariant([y, -x], [y], [[x^2 + y^2 - 1]])
        refuted  | largest_invariant([y, x - x^3], [y], [[1]])",
    );
    decide(
        SPACE,
        "verified | same_set(largest_invariant([(k - J)*y*z, (J - m)*z*x, (m - k)*x*y], [z]), [[z, x], [z, y], [z, m - k]])
        verified | same_set(largest_invariant([m*(y - x), x*(k - z) - y, x*y - J*z], [x]), [[x, y]])
        verified | same_set(largest_invariant([m*(y - x), x*(k - z) - y, x*y - J*z], [x - y]), [[x, y], [x - y, z - k + 1, x^2 - J*z]])
        verified | largest_invariant([y, z, -x], [x*y], [[x, y, z]])
        verified | largest_invariant([x*(1 - y), y*(x - z), z*(y - 1)], [x - z], [[x, z], [x - z, y - 1]])",
    );
}

#[test]
fn projections_lift_case_by_case() {
    decide(
        SPACE,
        "verified | projects_to([[z - x*y, x]], [z], [[x]])
        verified | projects_to([[x - z^2, y - z^3]], [z], [[y^2 - x^3]])
        verified | projects_to([[x - z, y - z^2]], [z], [[y - x^2]])
        verified | projects_to([[x*z - y]], [z], [[0]]) | x != 0
        verified | projects_to([[z^2 - x]], [z], [[0]]) | x > 0
        verified | projects_to([[z^2 + x*z - 1]], [z], [[0]])
        verified | projects_to([[x^2 + z^2]], [z], [[x]])
        verified | projects_to([[x*z - 1], [x, z]], [z], [[0]])
        verified | projects_to([[z^2 - x], [z^2 + x]], [z], [[0]])
        verified | projects_to([[x*y, x*z, y^2 + z^2 - 1]], [y, z], [[x]])
        verified | projects_to([[sin(z), x - cos(z)]], [z], [[x^2 - 1]])
        refuted  | projects_to([[x*z - 1]], [z], [[0]])
        refuted  | projects_to([[z^2 - x]], [z], [[0]])
        refuted  | projects_to([[x*z - y]], [z], [[0]])
        refuted  | projects_to([[x^2 + z^2 - 1]], [z], [[0]])
        refuted  | projects_to([[x - cos(z)]], [z], [[0]])
        refuted  | projects_to([[z - x]], [z], [[x]])
        refuted  | projects_to([[a*z - x]], [z], [[0]])",
    );
}

const FUNCTIONS: &str =
    "[symbols]\ncoordinates = ['x', 'y']\nreal = ['a']\nfunctions = ['f(x, y)', 'g(x, y)', 'h(x)']\n";

#[test]
fn given_equations_are_differentiated_and_where_equations_are_not() {
    decide(
        FUNCTIONS,
        "verified | diff(f, x, x) + diff(f, y, y) == 0 | | diff(f, x) = diff(g, y); diff(f, y) = -diff(g, x)
        refuted  | diff(f, x, x) - diff(f, y, y) == 0 | | diff(f, x) = diff(g, y); diff(f, y) = -diff(g, x)
        refuted  | diff(f, x, y) == 0 | diff(f, x) = 0
        verified | diff(f, x, y) == 0 | | diff(f, x) = 0
        verified | f == 0 | | diff(f, x) = y*f; diff(f, y) = 0
        verified | diff(h, x, x, x, x) == h | | diff(h, x, x) = -h
        verified | diff(diff(h, x)^2 + h^2, x) == 0 | | diff(h, x, x) = -h
        verified | diff(h, x, x) == 2*h^3 | | diff(h, x) = h^2
        verified | diff(diff(h, x)^2/2 - cos(h), x) == 0 | | diff(h, x, x) = -sin(h)
        verified | f == 0 | | f^2 + g^2 = 0
        verified | f*diff(f, x) + g*diff(g, x) == 0 | | f^2 + g^2 = 1
        verified | diff(f, x) == 0 | g != 0 | g*diff(f, x) = 0
        refuted  | diff(f, x) == 0 | | a*diff(f, x) = 0
        verified | x^2*diff(f, x, x) + 2*x*y*diff(f, x, y) + y^2*diff(f, y, y) == 6*f | | x*diff(f, x) + y*diff(f, y) = 3*f
        invalid  | f == 1 | | diff(f, x) = y; diff(f, y) = 0",
    );
}

const DISC: &str = "[symbols]
coordinates = ['theta', 'v_s', 'v_r', 'p_1', 'p_2']
real = ['tau']
positive = ['m', 'g', 'R', 'J_r', 'J_s']
[define]
w = '1/sqrt(J_s*(J_r + m*R^2))'
pull = 'sqrt(m*J_s)*g*sin(tau)'
roll = 'R*sqrt(m)*w*pull*cos(theta)'
kernel = '[p_1*(v_s^2 + v_r^2)]'
singular = '[v_s/sqrt(J_s), 0, roll, w*sqrt(J_r)*p_2*v_s, -w*sqrt(J_r)*p_1*v_s]'
regular = 'singular - [0, 0, 0, w*R*sqrt(m)*v_r*v_s + pull*sin(theta)/sqrt(J_s), w*sqrt(J_r)*pull*cos(theta)]'
";

#[test]
fn parameters_under_roots_stay_symbolic() {
    decide(
        DISC,
        "verified | same_set(largest_invariant(regular, kernel), [[p_1, v_s, sin(theta)], [v_s, v_r, cos(theta)]]) | sin(tau) != 0
        verified | same_set(largest_invariant(regular, kernel), [[p_1, v_s], [p_1, sqrt(J_r)*p_2 - R*sqrt(m)*v_r], [v_s, v_r]]) | sin(tau) = 0
        verified | same_set(largest_invariant(singular, kernel), [[p_1, v_s], [p_1, p_2], [v_s, v_r, cos(theta)]]) | sin(tau) != 0
        verified | same_set(largest_invariant(singular, kernel), [[p_1, v_s], [p_1, p_2], [v_s, v_r]]) | sin(tau) = 0
        verified | projects_to(largest_invariant(regular, kernel), [p_1, p_2], [[0]]) | sin(tau) = 0
        verified | largest_invariant(regular, kernel, [[p_1, v_s, v_r, sin(2*theta)], [p_1, v_s, sin(theta)], [v_s, v_r, cos(theta)]]) | sin(tau) != 0
        refuted  | largest_invariant(regular, kernel, [[p_1, v_s, sin(theta)], [v_s, v_r, cos(theta)]])
        refuted  | largest_invariant(regular, kernel, [[p_1, v_s], [p_1, sqrt(J_r)*p_2 - 2*R*sqrt(m)*v_r], [v_s, v_r]]) | sin(tau) = 0
        refuted  | invariant(regular, [p_1, v_s, v_r, sin(theta)*cos(theta)]) | sin(tau) != 0",
    );
}

#[test]
fn found_pieces_are_as_simple_as_a_person_would_write() {
    let found = |file, formula| compute(file, formula, &Options::default()).unwrap().formula();
    assert_eq!(found(PLANE, "largest_invariant([y, -m*sin(x) - k*y], [y^2])"), "[[y, sin(x)]]");
    assert_eq!(found(PLANE, "largest_invariant([y, cos(x)], [y])"), "[[y, cos(x)]]");
    assert_eq!(found(PLANE, "largest_invariant([y, -sin(x)], [x])"), "[[x, y]]");
}

#[test]
fn what_given_restricts_is_neither_eliminated_nor_moved() {
    crate::support::refuses(
        "[symbols]\ncoordinates = ['x']\nreal = ['a']\nfunctions = ['f(x)']\n",
        "in `given` | projects_to([a - 1], [a], [0]) | | diff(f, x) = a
        moves a parameter | largest_invariant(partial(a), [x], [1]) | | f = a",
    );
}
