//! A search for witnesses in which a test may forge some. The rest are found honestly, to suit those.

use std::cell::RefCell;

use anholon_logic::prelude::*;

thread_local! {
    static FORGED: RefCell<BTreeMap<String, Expr>> = RefCell::default();
}

/// `frame 2` is the request whose argument is that number, and `minor 2` the second request for a minor.
pub fn forge(session: &mut Session, witnesses: BTreeMap<String, Expr>) {
    FORGED.set(witnesses);
    session.finder = Some(find);
}

fn find(session: &mut Session, kind: &str, arguments: &[Value]) -> Result<Expr> {
    let place = 1 + session.found.keys().filter(|key| key.starts_with(kind)).count() as i64;
    let number = arguments.first().and_then(|own| own.scalar().ok()?.as_integer()).unwrap_or(place);
    let forged = FORGED.with_borrow(|all| all.get(&format!("{kind} {number}")).cloned());
    forged.map_or_else(|| anholon_scout::find(session, kind, arguments), Ok)
}
