//! LaTeX that prints alike reads alike, and what is printed and is no formula is refused.

use super::{names, reads};
use crate::syntax::Scope;
use crate::syntax::names::Meaning;

#[test]
fn braces_are_not_printed() {
    reads(
        r"
        \rho{\left(y \right)} + {\rho}(y) + {a\rho}(y) ⟹ rho(y) + rho(y) + a*rho(y)
        \sin{\left(\theta{\left(t \right)} \right)} ⟹ sin(theta)
        {\dot\theta}(t) + {\dot{\theta}^2}(t) + {{x}}(t) ⟹ theta_dot + theta_dot^2 + x
        \rho^{2}{\left(y \right)} ⟹ rho(y)^2
        {\frac{\partial}{\partial x}}f + {\partial_x}f ⟹ diff(f, x) + diff(f, x)
        a{+}b{}-c ⟹ a + b - c
        a{+b} ⟹ `{+b}` is ambiguous: it may be `(b)` or `b`
        {a/b}^{2} ⟹ `{a/b}` is ambiguous: it may be `(a/b)` or `a/b`
        \Big{(}a+b\Big{)}c ⟹ (a + b)*c
        {\Gamma^\theta}_{x\theta} + \Gamma^1{}_{23} + \Gamma^{1}_{\phantom{1}23} ⟹ connection[x,theta,theta] + connection[2,3,1] + connection[2,3,1]
        ",
    );
}

#[test]
fn primes_and_powers() {
    reads(
        r"
        \rho'^2(x) + {\rho'}^{2}(x) + \rho^{\prime 2}(x) ⟹ diff(rho, x)^2 + diff(rho, x)^2 + diff(rho, x)^2
        \rho^{\prime}(x) + \rho^\prime + \rho^{\prime\prime}(y) + {\rho'}(x) ⟹ diff(rho, x) + diff(rho, x) + subs(diff(rho, x, x), x = y) + diff(rho, x)
        f_x^2(x,y,\dot x) ⟹ diff(f, x)^2
        \rho'^2(y) ⟹ `\rho'^2(y)` is ambiguous: it may be `subs(diff(rho, x), x = y)^2` or `diff(rho, x)^2*y`
        ",
    );
}

#[test]
fn fractions_and_derivatives() {
    reads(
        r"
        {\partial f\over\partial x} + {dx\over dt} + {\partial\over\partial y}f ⟹ diff(f, x) + x_dot + diff(f, y)
        a+b\over c ⟹ (a + b)/c
        \left(a\over b\right)^2 ⟹ (a/b)^2
        {a\\+b\over diff(f, x)} + \frac{det(\Omega)}{det(\Omega)} ⟹ (a + b)/diff(f, x) + det(Omega)/det(Omega)
        (a\over b) ⟹ `\over` reaches past these brackets
        2{1\over2} ⟹ `2{1\over2}` is ambiguous: it may be `2*(1/2)` or `2 + 1/2`
        \frac{d\rho}{dx}(x) + d\rho/dx + d^2x/dt^2 + \frac{\mathrm{d}x}{\mathrm{dt}} ⟹ diff(rho, x) + diff(rho, x) + x_ddot + x_dot
        \frac{dx}{dt}(t) + \dot f ⟹ x_dot + time_derivative(f, 0)
        \partial_{xy}f + \partial_x\partial_y f + \partial_1 f ⟹ diff(f, x, y) + diff(diff(f, y), x) + diff(f, [x, y, theta, varphi, psi, beta, q_1][1])
        \left.\frac{\partial f}{\partial x}\right|_{x=0} ⟹ subs(diff(f, x), x = 0)
        \frac{\partial f}{\partial x}\Big|_{x=0,y=a} ⟹ subs(diff(f, x), x = 0, y = a)
        a+f|_{x=0} ⟹ this bar may reach over all before it, or over one factor
        \left.x\right|_{t=0} ⟹ `t` is not declared
        \pdv{f}{x} + \pdv[2]{f}{x} + \pdv{f}{x}{y} + \dv{x}{t} + \abs{a} ⟹ diff(f, x) + diff(f, x, x) + diff(f, x, y) + x_dot + abs(a)
        \def\({\left(}\def\){\right)}R\(a+b\) ⟹ R*(a + b)
        ",
    );
}

#[test]
fn functions_in_their_spellings() {
    reads(
        r"
        \arctan x + \operatorname{arctg}x + \mathrm{arsinh}(x) + \operatorname{sgn}x ⟹ atan(x) + atan(x) + asinh(x) + sign(x)
        \tg x + \ctg x + \sh x + \ch x + \th x + sh(x) ⟹ tan(x) + cot(x) + sinh(x) + cosh(x) + tanh(x) + sinh(x)
        \operatorname{arcctg}x ⟹ pi/2 - atan(x)
        \log_2 x + \log_{10}(x) + \lg x + \log_a^2 x ⟹ log(x)/log(2) + log(x)/log(10) + log(x)/log(10) + (log(x)/log(a))^2
        \ln{2}\,x ⟹ `\ln{2}\,x` is ambiguous: it may be `log(2*x)` or `log(2)*x`
        \log_10 x ⟹ this base is one digit
        \ln e + \ln\cosh x ⟹ log(exp(1)) + log(cosh(x))
        \ln\sin x\cos x ⟹ `\ln\sin x\cos x` is ambiguous: it may be `log(sin(x)*cos(x))` or `log(sin(x))*cos(x)`
        \sin[2](\theta) ⟹ sin(theta)^2
        \log[2](x) ⟹ the square bracket may hold the argument, a power or a base
        \sin(k+1)\theta ⟹ `\sin(k+1)\theta` is ambiguous: it may be `sin((k + 1)*theta)` or `sin(k + 1)*theta`
        \sin(k+1)\,\theta + \cos(a+b)x + \sin(x+1)y ⟹ sin(k + 1)*theta + cos(a + b)*x + sin(x + 1)*y
        \det{\Omega} + \det\Omega ⟹ det(Omega) + det(Omega)
        \Omega^\mathsf{T} + \Omega^\top + \Omega^T ⟹ transpose(Omega) + transpose(Omega) + transpose(Omega)
        ",
    );
}

#[test]
fn lines_and_environments() {
    reads(
        r"
        \begin{aligned}[t] a &+ b \end{aligned} ⟹ a + b
        \begin{aligned}[a+b] c\end{aligned} ⟹ (a + b)*c
        \begin{alignedat}{2} a &+ b \end{alignedat} ⟹ a + b
        \begin{IEEEeqnarray}{rCl} a &=& b \end{IEEEeqnarray} ⟹ a = b
        \begin{empheq}[box=\fbox]{align} a &= b \end{empheq} ⟹ a = b
        \begin{dmath}[label={a}] a = b \end{dmath} ⟹ a = b
        \begin{array}[t]{@{}c|c@{}} a & b \\ \hline c & k \end{array} ⟹ [[a, b], [c, k]]
        \begin{pmatrix*}[r] a \\[\jot] [b+c]k \end{pmatrix*} ⟹ [a, (b + c)*k]
        a \\* + b \\[.5\baselineskip] + c ⟹ a + b + c
        a = b \hspace{2cm} c = k ⟹ [a = b, c = k]
        a &= b & c &= k \\ m &= g ⟹ [a = b, c = k, m = g]
        a = b \quad\text{and}\quad c = k ⟹ [a = b, c = k]
        a &= b \\ &\quad - c = k ⟹ [a = b - c, b - c = k]
        a &= b \\ -c &= k ⟹ this may go on with the equation or start another
        a = b \qquad -c = k ⟹ this may go on with the equation or start another
        \begin{cases} a = b, \\ -c = k. \end{cases} ⟹ [a = b, -c = k]
        \left\{\begin{array}{l} a = b \\ c = k \end{array}\right. ⟹ [a = b, c = k]
        \begin{cases} a & x > 0 \\ b & x < 0 \end{cases} ⟹ a formula in cases is not read
        c = \begin{cases} a \\ -b \end{cases} ⟹ a formula in cases is not read
        ",
    );
}

#[test]
fn decoration_and_what_follows_a_formula() {
    reads(
        r"
        \boxed{a = \underbrace{b}_{\text{a mass}} + \overbrace{c}^{=0}.} ⟹ a = b + c
        a \textcolor{red}{- b} {\color{blue} + c}k ⟹ `{\color{blue} + c}` is ambiguous: it may be `(c)` or `c`
        a \textcolor{red}{- b} + \color[rgb]{1,0,0} \cancel{c}\ensuremath{k} ⟹ a - b + c*k
        a - \underbrace{b + c}_{k} ⟹ `\underbrace{b + c}` is ambiguous: it may be `(b + c)` or `b + c`
        a \equiv b \coloneqq c \tag{\ref{x}a} ⟹ [a = b, b = c]
        a + b \eqno(3) ⟹ a + b
        a + b % + c ⟹ unexpected `%`
        \frac ab % + c ⟹ a/b
        R + m \qquad (2.4a) ⟹ this may be a factor or the number of the equation
        R + m \qquad (a) ⟹ after a wide space, this may be a factor or a formula of its own
        a \text{ if b} ⟹ the words `if b` are no part of a formula
        3\,\mathrm{m} ⟹ this looks like a unit, and a formula has none
        g\,\mathrm{m/s^2} ⟹ this looks like a unit, and a formula has none
        \SI{3}{m} ⟹ this looks like a unit, and a formula has none
        a \approx b ⟹ `\approx` has no meaning here
        \frac{2e-1}{3} + 5e-3x ⟹ `5e-3` is ambiguous: it may be `5*10^(-3)` or `5*e - 3`
        \frac{2e-1}{3} + \num{5e-3} ⟹ (2*exp(1) - 1)/3 + 5*10^(-3)
        2e-1 ⟹ `2e-1` is ambiguous: it may be `2*10^(-1)` or `2*e - 1`
        ",
    );
}

#[test]
fn upright_letters_are_not_the_declared_ones() {
    let mut names = names();
    ["d", "e", "h", "t"].iter().for_each(|name| names.declare(name, Meaning::Parameter));
    let read = |text| Scope::new(&names).read(text).map(|formula| formula.to_string()).ok();
    assert_eq!(read(r"\mathrm{e}^x + e^x + \frac{\mathrm d\rho}{\mathrm dx}").unwrap(), "exp(x) + e^x + diff(rho, x)");
    assert_eq!(
        [r"\frac{d\rho}{dx}", r"\frac{d}{dx}\rho", r"\mathrm{d}(xy)", r"\mathrm{e}"].map(read),
        [const { None }; 4]
    );
    assert_eq!(read(r"\frac{d+a}{dx}").unwrap(), "(d + a)/(d*x)");
    // A product of declared letters keeps its reading beside a new built-in name.
    assert_eq!(read(r"ch(x) + hat + \ch(x)").unwrap(), "c*h*x + h*a*t + cosh(x)");
}
