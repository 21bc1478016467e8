//! Commands of plain TeX, physics, siunitx, bm, mathtools, diffcoeff and derivative, as ordinary LaTeX.
//!
//! A unit becomes `\unit{...}`, so that its letters are never taken for symbols.

use super::arguments::{Tokens, template};
use super::expander::Expander;
use super::token::{Kind, Token, write};

/// Whether a copy of this package in a paper's folder has nothing to add to what is known of it.
pub fn is_built_in(package: &str) -> bool {
    let known = "physics siunitx bm mathtools diffcoeff derivative esdiff amsmath amssymb amsthm amsfonts breqn empheq \
        IEEEtrantools url hyperref natbib cite graphicx xcolor cancel comment listings";
    known.split(' ').any(|known| known == package)
}

/// The commands that only rearrange their arguments.
fn replacement(name: &str) -> Option<&'static str> {
    Some(match name {
        "relax" | "protect" | "xspace" | "ignorespaces" | "ignorespacesafterend" | "unskip" | "noexpand" => "",
        "bm" | "pmb" | "hm" => "\\boldsymbol",
        "coloneqq" | "coloneq" | "Coloneqq" => ":=",
        "eqqcolon" | "eqcolon" => "=:",
        "vcentcolon" => ":",
        "shortintertext" => "\\intertext",
        "nicefrac" | "sfrac" => "\\frac",
        "eqalign" => "\\begin{aligned}#1\\end{aligned}",
        "displaylines" => "\\begin{gathered}#1\\end{gathered}",
        "mathinner" | "mathclap" | "mathllap" | "mathrlap" | "cramped" => "{#1}",
        "splitfrac" | "splitdfrac" => "#1 #2",
        "Aboxed" | "lefteqn" | "shoveleft" | "shoveright" => "#1",
        "abs" | "absolutevalue" | "vqty" => "\\left|#1\\right|",
        "norm" => "\\left\\|#1\\right\\|",
        "pqty" => "\\left(#1\\right)",
        "bqty" => "\\left[#1\\right]",
        "Bqty" => "\\left\\{#1\\right\\}",
        "order" => "\\mathcal{O}\\left(#1\\right)",
        "comm" | "commutator" => "\\left[#1,#2\\right]",
        "pb" | "poissonbracket" | "acomm" | "anticommutator" => "\\left\\{#1,#2\\right\\}",
        "flatfrac" => "#1/#2",
        "vb" | "vectorbold" => "\\mathbf{#1}",
        "va" | "vectorarrow" => "\\vec{#1}",
        "vu" | "vectorunit" => "\\hat{\\mathbf{#1}}",
        "vdot" | "dotproduct" => "\\cdot",
        "cross" | "cp" | "crossproduct" => "\\times",
        "gradient" => "\\nabla",
        "divergence" => "\\nabla\\cdot",
        "laplacian" => "\\nabla^{2}",
        "pmqty" => "\\begin{pmatrix}#1\\end{pmatrix}",
        "bmqty" => "\\begin{bmatrix}#1\\end{bmatrix}",
        "vmqty" | "mdet" => "\\begin{vmatrix}#1\\end{vmatrix}",
        "qq" | "qqtext" => "\\quad\\text{#1}\\quad",
        "qc" | "qcomma" => ",\\quad",
        "dl" => "\\mathrm{d}",
        "si" => "\\unit{#1}",
        "ang" => "#1^{\\circ}",
        _ => return None,
    })
}

impl Expander<'_> {
    /// Expands a command of a package, if this is one.
    pub(super) fn package(&mut self, call: &Token, name: &str) -> bool {
        let has_physics = self.packages.contains("physics");
        let fixed = |text: &str| Some(template(call, text, &[]));
        let tokens = match name {
            "ensuremath" => self.rearranged(call, if self.scopes.is_math() { "#1" } else { "$#1$" }),
            "mathchoice" => self.rearranged(call, "#4"),
            "dv" | "derivative" | "odv" => self.derivative(call, "\\mathrm{d}"),
            "pdv" | "pderivative" | "partialderivative" => self.derivative(call, "\\partial "),
            // Many classes have a `\diff` of their own, an upright d.
            "diff"
                if !self.packages.contains("diffcoeff")
                    && !self.comes(&Kind::Open)
                    && !self.comes(&Kind::Char('[')) =>
            {
                return false;
            }
            "diff" => self.coefficient(call, "\\mathrm{d}"),
            "diffp" => self.coefficient(call, "\\partial "),
            "pmatrix" | "matrix" => self.rearranged(call, "\\begin{pmatrix}#1\\end{pmatrix}"),
            "dd" | "differential" => self.differential(call),
            "num" => self.number_with(call, false),
            "SI" => self.number_with(call, true),
            "qty" | "quantity" => self.quantity(call, has_physics),
            "mqty" | "matrixquantity" => self.matrix(call),
            "eval" | "evaluated" => self.rearranged(call, "\\left.#1\\right|"),
            "MoveEqLeft" => self.optional().map(|_| Vec::new()).or(fixed("")),
            "qand" | "qor" | "qif" | "qthen" | "qelse" | "qfor" | "qotherwise" | "qunless" | "qgiven" | "qsince" => {
                fixed(&format!("\\quad\\text{{{}}}\\quad", &name[1..]))
            }
            "tr" | "Tr" | "rank" => fixed(&format!("\\operatorname{{{name}}}")),
            "grad" => fixed("\\nabla"),
            "curl" => fixed("\\nabla\\times"),
            "div" if has_physics => fixed("\\nabla\\cdot"),
            "sin" | "cos" | "tan" | "cot" | "sec" | "csc" | "sinh" | "cosh" | "tanh" | "ln" | "log" if has_physics => {
                let Some(power) = self.optional() else { return false };
                Some(template(call, "#1^{#2}", &[std::slice::from_ref(call), &power]))
            }
            _ => match replacement(name) {
                Some(text) => self.rearranged(call, text),
                None => return false,
            },
        };
        let fault = || vec![call.with(Kind::Fault(format!("the arguments of `\\{name}` cannot be read").into()))];
        self.unread(tokens.unwrap_or_else(fault));
        true
    }

    fn rearranged(&mut self, call: &Token, text: &str) -> Option<Tokens> {
        let count = (1..=4).rev().find(|count| text.contains(&format!("#{count}"))).unwrap_or(0);
        if count > 0 {
            self.eat('*');
            self.take_if(|token| matches!(token.command(), Some("big" | "Big" | "bigg" | "Bigg")));
        }
        // `\abs(x)` is no call that physics knows, and would otherwise take the bracket for its argument.
        if count > 0 && (self.comes(&Kind::Char('(')) || self.comes(&Kind::Char('['))) {
            return None;
        }
        let arguments: Vec<Tokens> = (0..count).map(|_| self.argument()).collect::<Option<_>>()?;
        Some(template(call, text, &arguments.iter().map(Vec::as_slice).collect::<Vec<_>>()))
    }

    /// `\dv[n]{f}{x}`, the operator `\dv{x}`, and the mixed `\pdv{f}{x}{y}` and `\pdv{f}{x,y}`.
    fn derivative(&mut self, call: &Token, d: &str) -> Option<Tokens> {
        let is_starred = self.eat('*');
        let (orders, first) = (self.optional(), self.argument()?);
        let Some(mut variables) = self.group() else { return fraction(call, d, &[], &first, orders) };
        if !self.packages.contains("derivative")
            && d.contains("partial")
            && let Some(more) = self.group()
        {
            variables = template(call, "#1,#2", &[&variables, &more]);
        }
        if is_starred && self.packages.contains("derivative") {
            return Some([fraction(call, d, &[], &variables, orders)?, first].concat());
        }
        fraction(call, d, &first, &variables, orders)
    }

    /// diffcoeff's `\diffp[2,1]{f}{x,y}[point]`. With a star, the function follows the operator.
    fn coefficient(&mut self, call: &Token, d: &str) -> Option<Tokens> {
        let is_starred = self.eat('*');
        // With esdiff, a star adds a third argument; with diffcoeff, a second star swaps the two.
        if is_starred && (self.packages.contains("esdiff") || self.eat('*')) {
            return None;
        }
        let (orders, function, variables) = (self.optional(), self.argument()?, self.argument()?);
        let derivative = match is_starred {
            true => [fraction(call, d, &[], &variables, orders)?, function].concat(),
            false => fraction(call, d, &function, &variables, orders)?,
        };
        let next = self.raw();
        let has_point = next.as_ref().is_some_and(|next| next.is_char('['));
        self.unread(next);
        Some(match has_point {
            true => template(call, "\\left.#1\\right|_{#2}", &[&derivative, &self.optional()?]),
            false => derivative,
        })
    }

    fn differential(&mut self, call: &Token) -> Option<Tokens> {
        let power = self.optional().map(|power| template(call, "^{#1}", &[&power])).unwrap_or_default();
        Some(template(call, "\\mathrm{d}#1#2", &[&power, &self.group().unwrap_or_default()]))
    }

    fn number_with(&mut self, call: &Token, has_unit: bool) -> Option<Tokens> {
        self.optional();
        let number = number(call, &self.argument()?)?;
        if has_unit { Some(template(call, "#1\\unit{#2}", &[&number, &self.argument()?])) } else { Some(number) }
    }

    /// The brackets of physics, or siunitx's number with a unit.
    fn quantity(&mut self, call: &Token, has_physics: bool) -> Option<Tokens> {
        if self.packages.contains("siunitx") && !has_physics {
            return self.number_with(call, true);
        }
        if let Some(inside) = self.group() {
            return match number(call, &inside).filter(|_| !has_physics).and_then(|value| Some((value, self.group()?))) {
                Some((value, unit)) => Some(template(call, "#1\\unit{#2}", &[&value, &unit])),
                None => Some(template(call, "\\left\\{#1\\right\\}", &[&inside])),
            };
        }
        let (open, close, inside) = self.bracketed()?;
        Some(template(call, &format!("\\left{open}#1\\right{close}"), &[&inside]))
    }

    fn matrix(&mut self, call: &Token) -> Option<Tokens> {
        self.eat('*');
        let (open, _, inside) = self.group().map(|inside| ('{', '}', inside)).or_else(|| self.bracketed())?;
        let name = if open == '|' { "vmatrix" } else { "pmatrix" };
        Some(template(call, &format!("\\begin{{{name}}}#1\\end{{{name}}}"), &[&inside]))
    }

    fn bracketed(&mut self) -> Option<(char, char, Tokens)> {
        let mut pairs = [('(', ')'), ('[', ']'), ('|', '|')].into_iter();
        pairs.find_map(|(open, close)| Some((open, close, self.enclosed(&Kind::Char(open), &Kind::Char(close))?)))
    }
}

/// `\frac{d^n f}{dx^i dy^j}`, from lists of variables and of their orders.
fn fraction(call: &Token, d: &str, function: &[Token], variables: &[Token], orders: Option<Tokens>) -> Option<Tokens> {
    let orders = orders.map(|orders| write(&orders).replace([' ', '{', '}'], "")).unwrap_or_default();
    let orders = orders.strip_prefix("order=").or(orders.strip_prefix("ord=")).unwrap_or(&orders);
    let orders: Vec<&str> = orders.split(',').filter(|order| !order.is_empty()).collect();
    let variables = list(variables);
    let order = |place: usize| orders.get(place).copied().unwrap_or("1");
    let power = |order: &str| if order == "1" { String::new() } else { format!("^{{{order}}}") };
    let total = match variables.len() {
        count if count < orders.len() => return None,
        1 => order(0).into(),
        count => {
            (0..count).map(|place| order(place).parse::<u8>().ok().map(u64::from)).sum::<Option<u64>>()?.to_string()
        }
    };
    let below = variables.iter().enumerate();
    let below =
        below.flat_map(|(place, variable)| template(call, &format!("{d}#1{}", power(order(place))), &[variable]));
    let above = format!("\\frac{{{}{} #1}}{{#2}}", d.trim_end(), power(&total));
    Some(template(call, &above, &[function, &below.collect::<Tokens>()]))
}

/// The parts between commas that are outside braces.
fn list(tokens: &[Token]) -> Vec<&[Token]> {
    let mut depth = 0i32;
    let parts = tokens.split(|token| {
        depth += i32::from(token.kind == Kind::Open) - i32::from(token.kind == Kind::Close);
        depth == 0 && token.is_char(',')
    });
    parts.collect()
}

/// siunitx's `1,5e3`. An uncertainty or a product is not a number.
fn number(call: &Token, tokens: &[Token]) -> Option<Tokens> {
    let text = write(tokens).replace(' ', "").replace(',', ".");
    let (mantissa, exponent) = text.split_once(['e', 'E', 'd', 'D']).unwrap_or((&text, ""));
    let is_plain = |part: &str| part.trim_start_matches(['+', '-']).chars().all(|c| c.is_ascii_digit() || c == '.');
    let text = match (mantissa, exponent) {
        _ if text.is_empty() || !is_plain(mantissa) || !is_plain(exponent) => return None,
        (_, "") => mantissa.into(),
        ("", _) => format!("10^{{{exponent}}}"),
        _ => format!("\\left({mantissa}\\times10^{{{exponent}}}\\right)"),
    };
    Some(template(call, &text, &[]))
}
