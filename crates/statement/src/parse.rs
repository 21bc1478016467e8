//! The parser of the strict syntax: every product has its `*`, and nothing depends on what is declared.

use std::str::FromStr;

use crate::prelude::*;

impl FromStr for Expr {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self> {
        let mut parser = Parser { rest: text.trim_ascii_start(), depth: 0 };
        let formula = parser.relation()?;
        if parser.rest.is_empty() { Ok(formula) } else { Err(parser.expected("an operator")) }
    }
}

impl TryFrom<String> for Expr {
    type Error = Fault;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(in_name)
}

fn in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn expected(&self, what: &str) -> Fault {
        Fault::invalid(format!("expected {what} at {:?}", self.rest.chars().take(20).collect::<String>()))
    }

    #[inline]
    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest.trim_ascii_start()).is_some()
    }

    fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !test(c)).unwrap_or(self.rest.len()));
        self.rest = rest.trim_ascii_start();
        taken
    }

    fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        within(self.depth, NESTING, "levels of nesting")
    }

    fn relation(&mut self) -> Result<Expr> {
        let left = self.range()?;
        if let Expr::Name(name) = &left
            && self.eat("in ")
        {
            return Ok(Expr::In(name.clone(), self.range()?.into()));
        }
        match Relation::ALL.into_iter().find(|relation| self.eat(relation.spelling())) {
            Some(relation) => Ok(Expr::Relation(relation, left.into(), self.range()?.into())),
            None => Ok(left),
        }
    }

    fn range(&mut self) -> Result<Expr> {
        let first = self.sum()?;
        Ok(if self.eat("..") { Expr::Range(first.into(), self.sum()?.into()) } else { first })
    }

    fn sum(&mut self) -> Result<Expr> {
        let mut terms = Vec::new();
        loop {
            if self.eat("-") {
                terms.push(Expr::Negate(self.product()?.into()));
            } else if terms.is_empty() || self.eat("+") {
                terms.push(self.product()?);
            } else {
                return Ok(gather(terms, Expr::Sum));
            }
        }
    }

    fn product(&mut self) -> Result<Expr> {
        let depth = self.depth;
        self.descend()?;
        let mut factors = vec![self.power()?];
        loop {
            if self.eat("*") {
                factors.push(self.power()?);
            } else if self.eat("/") {
                self.descend()?;
                factors = vec![Expr::Quotient(gather(factors, Expr::Product).into(), self.power()?.into())];
            } else {
                self.depth = depth;
                return Ok(gather(factors, Expr::Product));
            }
        }
    }

    fn power(&mut self) -> Result<Expr> {
        let base = self.indexed()?;
        Ok(if self.eat("^") { Expr::Power(base.into(), self.indexed()?.into()) } else { base })
    }

    fn indexed(&mut self) -> Result<Expr> {
        let base = self.atom()?;
        Ok(if self.eat("[") { Expr::Index(base.into(), self.list("]")?) } else { base })
    }

    fn atom(&mut self) -> Result<Expr> {
        if self.eat("(") {
            let inner = self.relation()?;
            return if self.eat(")") { Ok(inner) } else { Err(self.expected("`)`")) };
        } else if self.eat("[") {
            return Ok(Expr::Array(self.list("]")?));
        } else if self.eat(":") {
            return Ok(Expr::All);
        } else if self.eat("\"") {
            let text = self.take_while(|c| c != '"' && !c.is_control());
            return if self.eat("\"") { Ok(Expr::Text(text.into())) } else { Err(self.expected("`\"`")) };
        }
        let word = self.take_while(in_name);
        if is_name(word) {
            return Ok(if self.eat("(") { Expr::Call(word.into(), self.list(")")?) } else { Expr::Name(word.into()) });
        }
        within(word.len() as u64, NUMBER_BITS / 4, "digits in a number")?;
        ensure!(word.bytes().all(|c| c.is_ascii_digit()), invalid, "`{word}` is not a number");
        word.parse().map(Expr::Number).map_err(|_| self.expected("a formula"))
    }

    fn list(&mut self, close: &str) -> Result<Vec<Expr>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(",") {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
            items.push(self.relation()?);
        }
        Ok(items)
    }
}

/// The one item, or all of them joined.
pub fn gather(items: Vec<Expr>, join: fn(Vec<Expr>) -> Expr) -> Expr {
    <[Expr; 1]>::try_from(items).map_or_else(join, |[only]| only)
}
