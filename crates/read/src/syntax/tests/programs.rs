//! What computer algebra systems print.

use super::reads;

#[test]
fn sympy() {
    reads(
        r#"
        E*x + E**x + log(x, 2) + atan2(y, x) ⟹ exp(1)*x + exp(x) + log(x)/log(2) + atan2(y, x)
        Subs(Derivative(rho(_xi_1), _xi_1), _xi_1, 2*x) ⟹ subs(diff(rho, x), x = 2*x)
        Subs(Derivative(f(_xi, y, 0), _xi, y), (_xi,), (y**2,)) ⟹ subs(diff(f, x, y), x = y^2, y = y, x_dot = 0)
        Subs(Derivative(rho(x), x), x, 0) ⟹ subs(diff(rho(x), x), x = 0)
        Subs(Derivative(_xi*y, y), _xi, y) ⟹ this is read only for an arbitrary function, in its own arguments
        Derivative(rho(rho(y)), (rho(y), 2)) ⟹ subs(diff(rho, x, x), x = rho(y))
        \left. \frac{d}{d \xi_{1}} \rho{\left(\xi_{1} \right)} \right|_{\substack{ \xi_{1}=2 x }} ⟹ subs(diff(rho, x), x = 2*x)
        \frac{d}{d t} x{\left(t \right)} \frac{d}{d t} y{\left(t \right)} ⟹ x_dot*y_dot
        \operatorname{atan}_{2}{\left(y,x \right)} + \operatorname{asin}^{2}{\left(x \right)} ⟹ atan2(y, x) + asin(x)^2
        q_{1 dot} + k_{2} + x_{dot} ⟹ q_1_dot + k2 + x_dot
        Subs(Symbol("tau")*x*y, [x, y], [0, 1]) ⟹ subs(tau*x*y, x = 0, y = 1)
        Ne(x, 0) ⟹ x != 0
        Matrix(2, 2, [a, b, c, k]) ⟹ [[a, b], [c, k]]
        arg(x) ⟹ the function `arg` is not supported
        "#,
    );
}

#[test]
fn maple() {
    reads(
        r"
        D(rho)(x) + (D(rho))(y) + (D@@2)(rho)(x) + `@@`(D,2)(rho)(x) ⟹ diff(rho, x) + subs(diff(rho, x), x = y) + diff(rho, x, x) + diff(rho, x, x)
        D[1,2](f)(x, y, x_dot) + D(x)(t) ⟹ diff(f, x, y) + x_dot
        log[10](R) + arctan(y, x) + signum(x) + q[1] + .1e-2 ⟹ log(R)/log(10) + atan2(y, x) + sign(x) + q_1 + 1/1000
        eval(f, {x = 0, y = 1}) + subs(x = 0, f) ⟹ subs(f, x = 0, y = 1) + subs(f, x = 0)
        {\frac {\rm d}{{\rm d}x}}\rho \left( x \right) ⟹ diff(rho(x), x)
        ",
    );
}

#[test]
fn mathematica() {
    reads(
        r"
        1.5*^3 + 2*^-2 ⟹ 1500 + 1/50
        Log[2, R] + Log10[R] + Log[a](x + y) ⟹ log(R)/log(2) + log(R)/log(10) + log(a)*(x + y)
        ArcTan[x] + ArcTan[x, y] + ArcSinh[x] + Sign[x] ⟹ atan(x) + atan2(y, x) + asinh(x) + sign(x)
        {{a, b}, {c, k}}.{x, y} ⟹ [[a, b], [c, k]]*[x, y]
        Transpose[{{a, b}, {c, k}}] ⟹ transpose([[a, b], [c, k]])
        ",
    );
}

#[test]
fn maxima() {
    reads(
        r"
        %e^x + %pi + %e^-x ⟹ exp(x) + pi + exp(-x)
        'diff(f, x, 2, y, 1) + at('diff(rho(x), x, 1), x = 0) ⟹ diff(f, x, 2, y, 1) + subs(diff(rho(x), x, 1), x = 0)
        matrix([a, b], [c, k]) ⟹ [[a, b], [c, k]]
        %i ⟹ unexpected `%`
        ",
    );
}
