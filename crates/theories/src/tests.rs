use super::*;

#[test]
fn every_definition_is_well_typed_and_has_a_name_of_its_own() {
    assert_eq!(BUILT_IN.names.len(), BUILT_IN.entries.len());
    assert!(MODULES.iter().all(|module| module.1.ends_with('\n')));
    let faults: Vec<_> = BUILT_IN.names().filter_map(|own| BUILT_IN.get(own.0)?.as_ref().err()).collect();
    assert!(faults.is_empty(), "{}", faults.iter().map(|fault| format!("{fault}\n")).collect::<String>());
}

#[test]
fn ill_typed_definitions_are_refused() {
    for (text, why) in [
        ("bad = sum(i in q, j in q, inverse_metric[i,j]*q_dot[i]*q_dot[j])", "has not got `i`"),
        ("bad[j: q] = sum(a in V, connection[a,a,j])", "`j` runs over coordinates"),
        ("bad = sum(a in V, frame[a,a])", "`a` runs over frame"),
        ("bad[i: q, j: q, k: q] = christoffel[i,j,k]", "has not got `k`"),
        ("bad[i: q, j: q] = metric[i,j] + q_dot[i]", "has not got `i`"),
        ("bad[i: q, j: q] = metric[i,j] + diff(scalar_curvature, q[i])", "has not got `j`"),
        ("bad[i: q] = metric[i]", "the wrong slots"),
        ("bad[i: dimension] = 0", "is not a range"),
        ("bad[i: q, ^j: q]\n    symmetric in i, j\n  = 0", "two slots of one type"),
        ("bad = regular_metric + 1", "has no value"),
        ("bad = lagrangian", "is unknown"),
        ("bad = bracket(q)", "wrong number of arguments"),
        ("bad\n    needs dimension > 0\n  = 1", "has `else`"),
        ("bad\n    on metric\n  = 1", "names a space"),
        ("bad\n    intrinsic\n  = 1", "needs one"),
        ("bad\n  = 1 if dimension = 1", "but the last"),
        ("bad\n    hopes 1 = 1", "malformed"),
    ] {
        let theories = Theories::new(&[MODULES, &[("own", format!("uses wagner\n{text}\n").leak())]].concat());
        let fault = theories.get("bad").unwrap().as_ref().expect_err(text);
        assert!(fault.message.contains(why), "{text}: {fault}");
    }
}
