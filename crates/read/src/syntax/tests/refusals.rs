use super::{check, names};
use crate::syntax::Scope;
use crate::syntax::names::Meaning;

/// The outcome is the characters at fault, then the message.
fn refuses(table: &str) {
    check(table, |scope, text| match scope.read(text) {
        Ok(formula) => format!("read as {formula}"),
        Err(error) => format!("{} : {}", &text[error.span], error.message),
    });
}

#[test]
fn an_ambiguous_formula_is_refused_with_both_readings() {
    let both = |scope: Scope, text: &str| match scope.read(text) {
        Ok(formula) => format!("read as {formula}"),
        Err(error) => {
            error.message.split_once("ambiguous: it may be ").map_or(&*error.message, |(_, both)| both).into()
        }
    };
    check(
        r"
        \sin\omega x ⟹ `sin(omega*x)` or `sin(omega)*x`
        \cos\theta v ⟹ `cos(theta*v)` or `cos(theta)*v`
        \sin\tau\,k ⟹ `sin(tau*k)` or `sin(tau)*k`
        \sin\tau(A+1) ⟹ `sin(tau*(A + 1))` or `sin(tau)*(A + 1)`
        \sin\tau\dot x ⟹ `sin(tau*x_dot)` or `sin(tau)*x_dot`
        \sin\theta/2 ⟹ `sin(theta/2)` or `sin(theta)/2`
        \sin\theta^2 ⟹ `sin(theta^2)` or `sin(theta)^2`
        \sin 2(x+y) ⟹ `sin(2*(x + y))` or `sin(2)*(x + y)`
        \sin\theta\frac{a}{b} ⟹ `sin(theta*(a/b))` or `sin(theta)*(a/b)`
        \sin^{-1}x ⟹ `1/sin(…)` or `arcsin(…)`
        a/bc ⟹ `a/(b*c)` or `a/b*c`
        1/2(a+b) ⟹ `1/(2*(a + b))` or `1/2*(a + b)`
        a^b^c ⟹ `a^(b^c)` or `(a^b)^c`
        a^bc ⟹ `a^(b*c)` or `a^b*c`
        \theta^23 ⟹ `theta^23` or `theta^2*3`
        uuu ⟹ `u*uu` or `uu*u`
        f_xy ⟹ `f_xy` or `f_x*y`
        2\frac12 ⟹ `2*(1/2)` or `2 + 1/2`
        1\,000 ⟹ `1*0` or `1000`
        X_1(f) ⟹ `X_1*f` or `lie(X_1, f)`
        e_1(f) ⟹ `frame[1,:]*f` or `lie(frame[1,:], f)`
        x(0) ⟹ `x*0` or `the value of x at 0`
        \frac{\partial J}{\partial x}(y) ⟹ `diff(J, x)*y` or `the value of diff(J, x) at y`
        \rho\left[y\right] ⟹ `rho(y)` or `rho*y`
        J(x) ⟹ `J*x` or `J`
        metric(1,2) ⟹ `metric*[1, 2]` or `metric[1, 2]`
        (1+k)2 ⟹ `(1 + k)*2` or `(1 + k)^2`
        √2x ⟹ `sqrt(2*x)` or `sqrt(2)*x`
        a-\\-b ⟹ `-` or `+`
        |a|b|c| ⟹ `abs(…)*…*abs(…)` or `abs(…*abs(…)*…)`
        {a+b}\theta ⟹ `(a + b)` or `a + b`
        \rho^2(y) ⟹ `rho(y)^2` or `rho^2*y`
        \partial_x R ⟹ `diff(R, x)` or `R*partial(x)`
        \partial_x f y ⟹ `diff(f*y, x)` or `diff(f, x)*y`
        \frac{\partial\rho}{\partial x}(1+x) ⟹ `subs(diff(rho, x), x = 1 + x)` or `diff(rho, x)*(1 + x)`
        ",
        both,
    );
}

#[test]
fn an_error_points_at_its_characters() {
    refuses(
        r"
        a + \sin\thta ⟹ \sin : `sin` needs an argument
        a + \thta ⟹ \thta : `\thta` has no meaning here
        a + thta ⟹ thta : `thta` is not declared
        θ + x2 ⟹ x2 : `x2` is not declared
        \dot{a} ⟹ \dot{a} : `a_dot` is not declared
        \dot{f}_x ⟹ \dot{f}_x : `f_x_dot` is not declared
        \mathcal{R} ⟹ \mathcal{R} : `R_cal` is not declared
        a*(b + ⟹ ( : this bracket is never closed
        \frac{(a+b)c)}{k} ⟹ ) : nothing opens this bracket
        \frac{(a+b}{k} ⟹ ( : this bracket is never closed
        a + b - ⟹ - : the formula stops after `-`
        a\cdot, ⟹ \cdot : the formula stops after `\cdot`
        \frac{a}{}b ⟹ \frac{a}{} : a part of `\frac{a}{}` is empty
        a\\ b ⟹ \\ : no operator joins the two sides of this break
        a&-b ⟹ & : this `&` may separate cells or only align
        \\theta ⟹ \\ : this backslash is doubled
        a\quad(2.4) ⟹ (2.4) : this may be a factor or the number of the equation
        y = 0,5x ⟹ 0,5 : this comma may be part of a number or separate two formulas
        \rho^{(2)}(x) ⟹ \rho^{(2)} : a bracketed superscript may be a power, a derivative or a label
        \rho^{-1}(x) ⟹ \rho^{-1} : this may be `1/rho` or the inverse function
        k d x ⟹ d : `d` is not declared
        x[1] ⟹ x[1] : `x` is a symbol, and has no components
        f(1+x) ⟹ f(1+x) : `f` takes the arguments (x, y, x_dot)
        x' ⟹ x' : a prime on a symbol has no one meaning
        a + dx ⟹ a + dx : some of these terms have a differential and some have none
        dx\otimes dy ⟹ \otimes dy : a tensor product is read only between a differential and itself
        \frac{dy}{dx} ⟹ \frac{dy}{dx} : a total derivative is read only in the time
        \frac{\partial f}{\partial x^2} ⟹ \frac{\partial f}{\partial x^2} : this derivative has order 1 above and 2 below
        \begin{pmatrix}a&b\\c\end{pmatrix} ⟹ a&b\\c : the rows of this matrix differ in length
        ",
    );
}

#[test]
fn a_misspelt_name_gets_a_suggestion() {
    check(
        r"
        thta ⟹ did you mean `theta`?
        \phi ⟹ did you mean `varphi`?
        q1 ⟹ did you mean `q_1`?
        conection[1,2,3] ⟹ did you mean `connection`?
        x2 ⟹ for a power, write `x^2`
        ",
        |scope, text| scope.read(text).unwrap_err().hint.unwrap().split(" If not").next().unwrap().into(),
    );
}

#[test]
fn what_a_file_declares_changes_the_reading() {
    let mut names = names();
    ["d", "e", "pi", "phi", "f_y"].iter().for_each(|name| names.declare(name, Meaning::Parameter));
    names.declare("t", Meaning::Time);
    names.evaluated_at.clear();
    let scope = Scope { is_constraint: true, ..Scope::new(&names) };
    assert_eq!(scope.read(r"e^x\pi\,d\dot x+\mathrm{d}y").unwrap().to_string(), "e^x*pi*d*x_dot + y_dot");
    for text in ["dx", "φ", "x(t)", "2e-3"] {
        assert!(scope.read(text).unwrap_err().message.contains("is ambiguous"), "{text}");
    }
    assert!(scope.read(r"\frac{dx}{dt}").is_err() && scope.read("θ\nx").is_err());
    assert_eq!(scope.read("f_x").unwrap_err().message, "`f_x` is not declared");
}

#[test]
fn deep_or_huge_formulas_are_refused_on_a_small_stack() {
    // Unoptimised frames are several times as large.
    std::thread::Builder::new().stack_size(4 << 20).spawn(deep_or_huge_formulas).unwrap().join().unwrap();
}

fn deep_or_huge_formulas() {
    let names = names();
    let nested = |open: &str, close: &str, depth| format!("{}x{}", open.repeat(depth), close.repeat(depth));
    let shapes = [
        ("(", ")"),
        ("\\frac1{", "}"),
        ("\\sin(", ")"),
        ("|", "|"),
        ("", "/x"),
        ("\\partial_x", ""),
        ("\\sum_a ", ""),
        ("x^{", "}"),
    ];
    for (open, close) in shapes {
        assert!(Scope::new(&names).read(&nested(open, close, 60)).is_ok(), "{open}");
        for depth in [201, 5_000] {
            let error = Scope::new(&names).read(&nested(open, close, depth)).unwrap_err();
            assert!(error.message.starts_with("past the limit"), "{open}: {}", error.message);
        }
    }
    for text in ["9".repeat(100_000), "1e999999999999999999999".into(), "a".repeat(100_000)] {
        assert!(Scope::new(&names).read(&text).unwrap_err().message.starts_with("past the limit"));
    }
    assert!(Scope::new(&names).read(&"\\dot".repeat(100_000)).is_err());
    assert_eq!(Scope::new(&names).read(&"+mgR".repeat(5_000)).unwrap().children().len(), 5_000);
}
