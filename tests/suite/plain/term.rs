//! Formulas as trees, and a reader of as much of the plain syntax as the tests write and the reports print.

/// An operator is a call of its sign, a list is a call of `[`, and `acceleration[x]` is one name.
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Number(f64),
    Name(String),
    Call(String, Vec<Term>),
}

/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 5] = [&["!=", "<=", ">=", "=", "<", ">", "in "], &[".."], &["+", "-"], &["*", "/"], &["^"]];

struct Reader<'t>(&'t str);

impl Reader<'_> {
    fn takes(&mut self, sign: &str) -> bool {
        self.0.trim_start().strip_prefix(sign).map(|rest| self.0 = rest).is_some()
    }

    fn level(&mut self, level: usize) -> Term {
        let Some(signs) = OPERATORS.get(level) else { return self.atom() };
        let is_negated = signs.contains(&"-") && self.takes("-");
        let mut term = self.level(level + 1);
        if is_negated {
            term = Term::Call("-".into(), vec![Term::Number(0.), term]);
        }
        while let Some(sign) = signs.iter().find(|sign| self.takes(sign)) {
            term = Term::Call(sign.trim().into(), vec![term, self.level(level + 1)]);
        }
        term
    }

    fn list(&mut self, end: &str) -> Vec<Term> {
        let mut all = Vec::new();
        while !self.takes(end) {
            all.push(self.level(0));
            self.takes(",");
        }
        all
    }

    fn atom(&mut self) -> Term {
        if self.takes("(") {
            return self.list(")").swap_remove(0);
        } else if self.takes("[") {
            return Term::Call("[".into(), self.list("]"));
        }
        let text = self.0.trim_start();
        let mut end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len());
        if text[end..].starts_with('[') {
            end = text.find(']').unwrap() + 1;
        }
        assert!(end > 0, "cannot read {text:?}");
        self.0 = &text[end..];
        match text[..end].parse() {
            Ok(number) => Term::Number(number),
            _ if self.takes("(") => Term::Call(text[..end].into(), self.list(")")),
            _ => Term::Name(text[..end].into()),
        }
    }
}

impl Term {
    pub fn read(text: &str) -> Self {
        let mut reader = Reader(text);
        let term = reader.level(0);
        assert!(reader.0.trim().is_empty(), "cannot read {:?} in {text:?}", reader.0);
        term
    }

    /// A name is a call with no arguments.
    pub fn parts(&self) -> (&str, &[Self]) {
        match self {
            Self::Number(_) => ("", &[]),
            Self::Name(name) => (name, &[]),
            Self::Call(name, parts) => (name, parts),
        }
    }

    /// Whether the name occurs, other than as the variable of a derivative or the index of an inner sum.
    pub fn holds(&self, name: &str) -> bool {
        match self.parts() {
            ("diff", parts) => parts[0].holds(name),
            ("sum", [binder, _]) if binder.parts().1[0].parts().0 == name => binder.parts().1[1].holds(name),
            (own, []) => own == name,
            (_, parts) => parts.iter().any(|part| part.holds(name)),
        }
    }
}
