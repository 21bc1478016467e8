//! The layout of certificate files.

use std::io;

use anholon_statement::certificate::Certificate;
use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

/// Values nested this deep get a line each: in a certificate, each claim, definition and verdict.
const LINE_DEPTH: usize = 3;

pub fn to_json(certificate: &Certificate) -> String {
    let mut bytes = Vec::new();
    let mut serializer = Serializer::with_formatter(&mut bytes, Outline::default());
    certificate.serialize(&mut serializer).expect("every key is a string");
    String::from_utf8_lossy(&bytes).into_owned() + "\n"
}

/// Indents the outer levels of JSON, and leaves the inner ones compact.
#[derive(Default)]
struct Outline {
    depth: usize,
    has_items: bool,
}

impl Outline {
    fn open<W: ?Sized + io::Write>(&mut self, writer: &mut W, bracket: &str) -> io::Result<()> {
        (self.depth, self.has_items) = (self.depth + 1, false);
        writer.write_all(bracket.as_bytes())
    }

    fn item<W: ?Sized + io::Write>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
        self.has_items = true;
        if !first {
            writer.write_all(b",")?;
        }
        if self.depth <= LINE_DEPTH { write!(writer, "\n{}", " ".repeat(self.depth)) } else { Ok(()) }
    }

    fn close<W: ?Sized + io::Write>(&mut self, writer: &mut W, bracket: &str) -> io::Result<()> {
        self.depth -= 1;
        if std::mem::replace(&mut self.has_items, true) && self.depth < LINE_DEPTH {
            write!(writer, "\n{}", " ".repeat(self.depth))?;
        }
        writer.write_all(bracket.as_bytes())
    }
}

impl Formatter for Outline {
    fn begin_array<W: ?Sized + io::Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.open(writer, "[")
    }

    fn begin_array_value<W: ?Sized + io::Write>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
        self.item(writer, first)
    }

    fn end_array<W: ?Sized + io::Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.close(writer, "]")
    }

    fn begin_object<W: ?Sized + io::Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.open(writer, "{")
    }

    fn begin_object_key<W: ?Sized + io::Write>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
        self.item(writer, first)
    }

    fn end_object<W: ?Sized + io::Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.close(writer, "}")
    }
}
