//! Nests the tokens of TeX by their brackets and environments.

use anholon_statement::limits::NESTING;

use super::{Bracket, Gap, Kind, Look, Node, Row, Style, lines, tidy, too_deep};
use crate::syntax::diagnostic::{Diagnostic, Result, Span};
use crate::syntax::names::Names;
use crate::tex::{self, Token};

/// What `\left`, `\right` or `\big` says of the next delimiter.
#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    Left,
    Right,
    Either,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Opener {
    Bracket(Bracket),
    /// `vmatrix` has bars around it. Without brackets of its own, a grid may also be a column of equations.
    Grid(Option<Bracket>),
    Cases,
}

/// A bracket that is still open, or the whole formula.
#[derive(Default)]
struct Frame {
    span: Span,
    gap: Gap,
    look: Look,
    row: Row,
    /// Where each `\left.` stands in the row.
    null_lefts: Vec<usize>,
    has_null_right: bool,
}

pub struct Builder<'a> {
    /// Those that are still to be read.
    pub tokens: &'a [Token],
    pub names: &'a Names,
    pub style: Style,
    /// The characters of what is being read.
    pub span: Span,
    pub gap: Gap,
    /// The explicit spaces since the last node.
    spaces: usize,
    pub size: Option<Size>,
    pub is_upright: bool,
    /// An environment has said that `&` only aligns.
    pub is_aligned: bool,
    frame: Frame,
    outer: Vec<(Opener, Frame)>,
}

pub fn build(tokens: &[Token], names: &Names, style: Style) -> Result<Row> {
    let (span, gap, spaces, size, is_upright, is_aligned, frame, outer) = Default::default();
    let mut builder = Builder { tokens, names, style, span, gap, spaces, size, is_upright, is_aligned, frame, outer };
    while let Some((token, rest)) = builder.tokens.split_first() {
        (builder.tokens, builder.span) = (rest, token.span.clone());
        match &token.kind {
            tex::Kind::Space => builder.space(Gap::Blank),
            tex::Kind::Char(character) => builder.character(*character, token.line)?,
            tex::Kind::Command(name) => builder.command(name)?,
            tex::Kind::Open => builder.open(Opener::Bracket(Bracket::Group))?,
            tex::Kind::Close => builder.close(Opener::Bracket(Bracket::Group))?,
            tex::Kind::Begin(name) => builder.environment(name, true)?,
            tex::Kind::End(name) => builder.environment(name, false)?,
            tex::Kind::Fault(why) => return Err(builder.error(&**why)),
        }
    }
    builder.close_system()?;
    if !builder.outer.is_empty() {
        return Err(builder.never_closed());
    }
    let mut row = tidy::tidy(builder.frame.row, style)?;
    while row.pop_if(|last| last.is_one_of(",.;") || lines::is_mark(last)).is_some() {}
    lines::join(row, builder.is_aligned)
}

impl<'a> Builder<'a> {
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.span.clone(), message)
    }

    fn never_closed(&self) -> Diagnostic {
        Diagnostic::new(self.frame.span.clone(), "this bracket is never closed")
    }

    /// Passes over this many tokens, which belong to what is being read.
    pub fn take(&mut self, count: usize) -> &'a [Token] {
        let (taken, rest) = self.tokens.split_at(count);
        self.span.end = taken.iter().map(|token| token.span.end).fold(self.span.end, usize::max);
        self.tokens = rest;
        taken
    }

    /// The characters that come next, up to any other token.
    pub fn ahead(&self) -> impl Iterator<Item = char> + use<'a> {
        self.tokens.iter().map_while(|token| match token.kind {
            tex::Kind::Char(character) => Some(character),
            _ => None,
        })
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        let count = prefix.chars().count();
        let is_found = self.ahead().take(count).eq(prefix.chars());
        self.take(if is_found { count } else { 0 });
        is_found
    }

    /// The position of the first token that is not a blank.
    pub fn first_visible(&self) -> usize {
        self.tokens.iter().take_while(|token| token.is_space()).count()
    }

    /// The argument that comes next, and the number of tokens up to its end.
    pub fn next_argument(&self) -> Option<(&'a [Token], usize)> {
        let start = self.first_visible();
        let mut depth = 0;
        let length = self.tokens[start..].iter().position(|token| {
            depth += i32::from(token.kind == tex::Kind::Open) - i32::from(token.kind == tex::Kind::Close);
            depth <= 0
        })?;
        let inside = if length == 0 { start..start + 1 } else { start + 1..start + length };
        (depth == 0).then(|| (&self.tokens[inside], start + length + 1))
    }

    pub fn argument(&mut self) -> Result<&'a [Token]> {
        let (inside, count) = self.next_argument().ok_or_else(|| self.error("this command lacks an argument"))?;
        self.take(count);
        Ok(inside)
    }

    /// Passes over a short argument in square brackets, if its text passes the test.
    pub fn optional(&mut self, test: impl Fn(&str) -> bool) {
        let rest = &self.tokens[self.first_visible()..];
        if rest.first().is_some_and(|token| token.is_char('['))
            && let Some(end) = rest.iter().take(200).position(|token| token.is_char(']'))
            && test(tex::write(&rest[1..end]).trim())
        {
            self.take(self.first_visible() + end + 1);
        }
    }

    /// Several small spaces make a wide one.
    pub fn space(&mut self, gap: Gap) {
        self.spaces += usize::from(gap == Gap::Explicit);
        self.gap = self.gap.max(if self.spaces > 3 { Gap::Wide } else { gap });
    }

    fn placed(&mut self) -> (Gap, Look) {
        let (is_sized, is_upright) = (self.size.take().is_some(), std::mem::take(&mut self.is_upright));
        self.spaces = 0;
        (std::mem::take(&mut self.gap), Look { is_sized, is_upright, ..Look::default() })
    }

    pub fn push(&mut self, kind: Kind) {
        let (gap, look) = self.placed();
        self.frame.row.push(Node { look, ..Node::new(kind, self.span.clone(), gap) });
    }

    pub fn leaf(&self, kind: Kind) -> Node {
        Node::new(kind, self.span.clone(), Gap::None)
    }

    pub fn row(&mut self) -> &mut Row {
        &mut self.frame.row
    }

    pub fn open(&mut self, opener: Opener) -> Result<()> {
        if self.outer.len() == NESTING {
            return Err(too_deep(self.span.clone()));
        }
        let (gap, look) = self.placed();
        let inner = Frame { span: self.span.clone(), gap, look, ..Frame::default() };
        self.outer.push((opener, std::mem::replace(&mut self.frame, inner)));
        Ok(())
    }

    pub fn innermost(&self) -> Option<Opener> {
        self.outer.last().map(|(opener, _)| *opener)
    }

    pub fn close(&mut self, opener: Opener) -> Result<()> {
        if self.innermost() != Some(opener) {
            self.close_system()?;
        }
        let is_group = opener == Opener::Bracket(Bracket::Group);
        match self.innermost() {
            Some(own) if own == opener => {}
            Some(Opener::Bracket(Bracket::Group)) => return Err(self.error("nothing opens this bracket")),
            Some(_) if is_group || self.outer.iter().any(|(own, _)| *own == opener) => return Err(self.never_closed()),
            _ => return Err(self.error("nothing opens this bracket")),
        }
        let Frame { span, gap, look, row, .. } = self.pop();
        let span = span.start.min(self.span.start)..span.end.max(self.span.end);
        let is_scope = is_group || look.is_sized;
        let kind = match opener {
            Opener::Bracket(bracket) => {
                if let Some(over) = row.iter().find(|node| node.is_command("over")).filter(|_| !is_scope) {
                    return Err(Diagnostic::new(over.span.clone(), "`\\over` reaches past these brackets")
                        .with_hint("put the fraction in braces"));
                }
                Kind::Fence(bracket, lines::join(tidy::tidy(row, self.style)?, self.is_aligned)?)
            }
            Opener::Cases => return self.append(lines::system(tidy::tidy(row, self.style)?, &span)?),
            Opener::Grid(_) if row.iter().any(Node::is_relation) => {
                return self.append(lines::join(tidy::tidy(row, self.style)?, true)?);
            }
            Opener::Grid(bars) => {
                let grid = Kind::Grid(lines::cells(row, |cell| tidy::tidy(cell, self.style))?);
                match bars {
                    Some(bars) => Kind::Fence(bars, vec![Node::new(grid, span.clone(), Gap::None)]),
                    None => grid,
                }
            }
        };
        self.frame.row.push(Node { look, ..Node::new(kind, span, gap).within_limit()? });
        Ok(())
    }

    fn pop(&mut self) -> Frame {
        self.placed();
        let outer = self.outer.pop().map(|(_, frame)| frame).unwrap_or_default();
        std::mem::replace(&mut self.frame, outer)
    }

    fn append(&mut self, row: Row) -> Result<()> {
        self.frame.row.extend(row);
        Ok(())
    }

    /// `\left\{ ... \right.` around equations only gathers them.
    fn close_system(&mut self) -> Result<()> {
        let is_system = self.frame.has_null_right && self.frame.row.iter().any(Node::is_relation);
        if self.innermost() == Some(Opener::Bracket(Bracket::Curly)) && is_system {
            let Frame { row, span, .. } = self.pop();
            self.append(lines::system(tidy::tidy(row, self.style)?, &span)?)?;
        }
        Ok(())
    }

    /// `\left.` and `\right.` print nothing. They let a bracket stay open over a line break.
    pub fn null_delimiter(&mut self, size: Size) {
        match size {
            Size::Left => self.frame.null_lefts.push(self.frame.row.len()),
            _ => self.frame.has_null_right |= self.frame.null_lefts.pop().is_none(),
        }
    }

    /// A bar of this kind, which may say whether it opens or closes.
    pub fn bar(&mut self, bracket: Bracket, sign: char) -> Result<()> {
        let has_subscript = self.tokens.get(self.first_visible()).is_some_and(|next| next.is_char('_'));
        match self.size {
            Some(Size::Left) => self.open(Opener::Bracket(bracket))?,
            Some(Size::Right)
                if sign == '|'
                    && has_subscript
                    && let Some(start) = self.frame.null_lefts.pop() =>
            {
                let row = self.frame.row.split_off(start.min(self.frame.row.len()));
                self.span.start = super::span(&row).map_or(self.span.start, |span| span.start);
                self.gap = row.first().map_or(Gap::None, |first| first.gap);
                let row = lines::join(tidy::tidy(row, self.style)?, self.is_aligned)?;
                self.push(Kind::Fence(Bracket::Evaluation, row));
                let node = self.frame.row.pop().map(Node::within_limit).transpose()?;
                self.frame.row.extend(node);
            }
            Some(Size::Right) if !has_subscript || self.innermost() == Some(Opener::Bracket(bracket)) => {
                self.close(Opener::Bracket(bracket))?;
            }
            _ => self.push(Kind::Sign(sign)),
        }
        Ok(())
    }
}
