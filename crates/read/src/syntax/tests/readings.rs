use super::{check, names, reads};
use crate::syntax::{Scope, latex};

#[test]
fn plain_syntax() {
    reads(
        r"
        R*sin(theta)**2 ⟹ R*sin(theta)^2
        -a^2 + b/c*k ⟹ -a^2 + b/c*k
        x^23 - x^-1 ⟹ x^23 - x^(-1)
        a*-b - -c ⟹ a*(-b) + c
        x^y_dot ⟹ x^y_dot
        0.1 + .25 + 2.0 + 1.5e-3 + 2e3 ⟹ 1/10 + 1/4 + 2 + 3/2000 + 2000
        2 pi k2 ⟹ 2*pi*k2
        [[a]] ⟹ [[a]]
        2*[a] + [b] ⟹ 2*[a] + [b]
        (1+k)[a+b]x ⟹ (1 + k)*(a + b)*x
        coframe[:, 4..5] ⟹ coframe[:,4..5]
        wagner_curvature(1)[2,4,1,theta] ⟹ wagner_curvature(1)[2,4,1,theta]
        sum(a, i in 1..3, Omega[a,i] a) ⟹ sum(a, i in 1..3, Omega[a,i]*a)
        subs(f, x = 0) ⟹ subs(f, x = 0)
        invariant(X_1, [\sin\theta]) ⟹ invariant(X_1, [sin(theta)])
        0 < x <= 1 ⟹ [0 < x, x <= 1]
        ",
    );
}

#[test]
fn names_and_runs_of_letters() {
    reads(
        r"
        mgR ⟹ m*g*R
        mass ⟹ mass
        mR^2 ⟹ m*R^2
        A(A+1) ⟹ A*(A + 1)
        Rv_{s}(t)p_{1}(p)^{2} ⟹ R*v_s*p_1^2
        v_sv_r ⟹ v_s*v_r
        q^2_1 + q_{1}^{2} + {q}_1 ⟹ q_1^2 + q_1^2 + q_1
        \dot{q}_1\dot{q_1}\ddot x{\dot{x}}^{2} ⟹ q_1_dot*q_1_dot*x_ddot*x_dot^2
        \tilde{\mu}_x\tilde\mu_{x} ⟹ mu_tilde_x*mu_tilde_x
        \mathrm{mass}\,J_{\rm s} ⟹ mass*J_s
        Rcos(theta) ⟹ R*cos(theta)
        me^{-x} + e ⟹ m*exp(-x) + exp(1)
        J[1+k] + J[1] ⟹ J*(1 + k) + J[1]
        \frac12J[1+k] ⟹ 1/2*J*(1 + k)
        ",
    );
}

#[test]
fn latex_as_papers_print_it() {
    reads(
        r"
        \frac12x + \dfrac{a}{b} + {a\over b} + \frac\pi2 ⟹ 1/2*x + a/b + a/b + pi/2
        {\cos}^{2}\theta\,{sin}\beta{\cos^{2}}\psi cos^{2}(x) ⟹ cos(theta)^2*sin(beta)*cos(psi)^2*cos(x)^2
        \sin\theta(A+1) ⟹ sin(theta)*(A + 1)
        \cos\varphi\dot\psi ⟹ cos(varphi)*psi_dot
        \cos\theta{\dot\psi}^2 ⟹ cos(theta)*psi_dot^2
        \cos^2\beta\,k ⟹ cos(beta)^2*k
        \sin2\theta\cos\tau\cdot k ⟹ sin(2*theta)*cos(tau)*k
        \sin\theta/\cos\theta ⟹ sin(theta)/cos(theta)
        \sin(\tau)^3 + \sin{\theta} + \sin\frac{\theta}{2} ⟹ sin(tau)^3 + sin(theta) + sin(theta/2)
        \cos(\theta(t))v_{r}(t) ⟹ cos(theta)*v_r
        \ln|x| + \sqrt2\sqrt{J_{r}} + m^{5/2} ⟹ log(abs(x)) + sqrt(2)*sqrt(J_r) + m^(5/2)
        \left|a\left|x\right|-1\right| + ||x|-|y|| + |x||y| ⟹ abs(a*abs(x) - 1) + abs(abs(x) - abs(y)) + abs(x)*abs(y)
        [\tan\beta-\cos\theta]\dot{\varphi} + \left[a+b\right] ⟹ (tan(beta) - cos(theta))*varphi_dot + (a + b)
        \frac{[a+b]}{\{c+k\}} ⟹ (a + b)/(c + k)
        $\displaystyle &=a+b\nonumber\\ &+c\label{eq:1}\,.$ ⟹ a + b + c
        a\times\\[2mm]\times b, ⟹ a*b
        \left(x,\right. \left.y\right) ⟹ [x, y]
        \left(\begin{matrix}a&-b\\ c&k\\ \end{matrix}\right) ⟹ [[a, -b], [c, k]]
        \left[\begin{array}{c}a\\ b\end{array}\right] ⟹ [a, b]
        a&-b\\ c&k ⟹ [[a, -b], [c, k]]
        \begin{vmatrix}a&b\\c&k\end{vmatrix} ⟹ det([[a, b], [c, k]])
        \sum_{i=1}^{3}\Omega[i,i]x + 1 ⟹ sum(i in 1..3, Omega[i,i]*x) + 1
        ",
    );
}

#[test]
fn fields_differentials_and_derivatives() {
    reads(
        r"
        R\cos\varphi\frac{\partial}{\partial x}-\partial_\psi ⟹ R*cos(varphi)*partial(x) - partial(psi)
        \sin\tau\partial_{v_{r}}+\frac{\partial}{\partial\tilde{\mu}_{x}} ⟹ sin(tau)*partial(v_r) + partial(mu_tilde_x)
        -\sin\theta X_{1} ⟹ -sin(theta)*X_1
        dx+R\cos\varphi d\psi+{\rm d}y ⟹ x_dot + R*cos(varphi)*psi_dot + y_dot
        mdx\otimes dx+J_{s}d\theta\otimes d\theta ⟹ m*x_dot*x_dot + J_s*theta_dot*theta_dot
        \frac{dx}{dt}+\frac{\mathrm{d}^2\theta}{\mathrm{d}t^2} ⟹ x_dot + theta_ddot
        \frac{\partial^{2}f}{\partial x\partial\dot{x}}\dot{y} ⟹ diff(f, x, x_dot)*y_dot
        f\frac{\partial^{2}f}{\partial\dot{x}^{2}} ⟹ f*diff(f, x_dot, x_dot)
        \frac{\partial}{\partial y}\left(xf\right) + \partial_x f ⟹ diff(x*f, y) + diff(f, x)
        f_x + f_{xy} + f_{\dot x} ⟹ diff(f, x) + diff(f, x, y) + diff(f, x_dot)
        xf(x,y,\dot{x}) + f\,(1+x) ⟹ x*f(x, y, x_dot) + f*(1 + x)
        \rho'(x) + \rho''(2y) + \frac{d\rho}{dx} + \rho^2(x) ⟹ diff(rho, x) + subs(diff(rho, x, x), x = 2*y) + diff(rho, x) + rho^2
        ",
    );
}

#[test]
fn unicode_from_a_pdf() {
    reads(
        "
        −R²·sin²θ cos φ + J_s⁻¹ ⟹ -R^2*sin(theta)^2*cos(varphi) + J_s^(-1)
        ½ m ẋ² + θ\u{307}q₁ ⟹ 1/2*m*x_dot^2 + theta_dot*q_1
        𝑚𝑔 sin 𝜃 + √(1+x²) + 2π ⟹ m*g*sin(theta) + sqrt(1 + x^2) + 2*pi
        R ∂/∂x − ∂θ ⟹ R*partial(x) - partial(theta)
        ∂²f/∂x∂y ≠ 0 ⟹ diff(f, x, y) != 0
        ",
    );
}

#[test]
fn the_output_of_computer_algebra() {
    reads(
        r"
        Sin[x]^2 Cos[\[Theta]] + Sqrt[Pi] E^x ⟹ sin(x)^2*cos(theta) + sqrt(pi)*exp(x)
        {{a, b}, {\[CurlyPhi]'[t], Subscript[J, s]}} ⟹ [[a, b], [varphi_dot, J_s]]
        D[f[x, y, 0], {x, 2}] + Derivative[1][\[Rho]][x] ⟹ diff(f(x, y, 0), x, 2) + diff(rho, x)
        Derivative(rho(x), (x, 2))*Abs(x)*Rational(1, 2) ⟹ diff(rho(x), x, 2)*abs(x)*(1/2)
        Matrix([[x], [Derivative(theta(t), (t, 2))]]) ⟹ [x, theta_ddot]
        diff(rho(x), x$2) + ln(J__s) + diff(x(t), t) ⟹ diff(rho(x), x, 2) + log(J_s) + x_dot
        \sin^{2}{\left(\theta \right)} \left|{x}\right| ⟹ sin(theta)^2*abs(x)
        {\frac { \left( \sin \left( x \right)  \right) ^{2}}{{R}^{2}}} ⟹ sin(x)^2/R^2
        ",
    );
}

#[test]
fn notation_is_an_operand() {
    reads(
        r"
        \Gamma_{12}^{3} - \Gamma^3_{2,1} ⟹ connection[1,2,3] - connection[2,1,3]
        -\overset{0}{K}_{121}^{1} ⟹ -schouten[1,2,1,1]
        \frac{1}{Ag^{44}} + g^{2} ⟹ 1/(A*extended_inverse_metric[4,4]) + g^2
        \sum_c\Gamma_{1c}^{2}\Gamma_{\theta 1}^c ⟹ sum(c, connection[1,c,2]*connection[theta,1,c])
        -\sin\theta e_{1} ⟹ -sin(theta)*frame[1,:]
        ",
    );
}

#[test]
fn a_pattern_writes_its_quantity() {
    let pattern = &names().notation[0];
    let written = |quantity: &str| pattern.write(&quantity.parse().unwrap());
    assert_eq!(written("connection[1,2,3]").unwrap(), r"\Gamma_{12}^{3}");
    assert_eq!(written("connection[theta,2,3]").unwrap(), r"\Gamma_{{\theta}2}^{3}");
    assert_eq!(
        [written("connection[10,2,3]"), written("connection[1,2]"), written("structure[1,2,3]")],
        [None, None, None]
    );
}

#[test]
fn a_part_of_a_formula_is_found_again() {
    let (names, text) = (names(), r"x+\frac{\Gamma_{14}^{3}}{a-a}");
    let found = |part: &str| Scope::new(&names).find(text, &part.parse().unwrap()).map(|span| &text[span]);
    assert_eq!([found("connection[1,4,3]"), found("a - a"), found("b")], [Some(r"\Gamma_{14}^{3}"), Some("a-a"), None]);
}

#[test]
fn latex_is_printed_as_a_person_would_write_it() {
    check(
        r"
        -2*R^2*sin(theta)^2*cos(psi - beta)/(A*(A + 1)) ⟹ -\frac{2 R^{2} \sin^{2}\theta \cos(\psi - \beta)}{A\,(A + 1)}
        sin(tau)*q_1_dot*mu_tilde_x*mass ⟹ \sin(\tau) \dot{q}_{1} \tilde{\mu}_{x}\,\mathrm{mass}
        diff(f, x, 2, y)*partial(v_r) ⟹ \frac{\partial^{3} f}{\partial x^{2}\,\partial y} \frac{\partial}{\partial v_{r}}
        [[a, b], [c, m^(5/2)]] ⟹ \begin{pmatrix} a & b \\ c & m^{5/2} \end{pmatrix}
        frame_metric[1,2] != 0 ⟹ \mathrm{frame\_metric}[1,2] \neq 0
        ",
        |_, text| latex(&text.parse().unwrap()),
    );
}
