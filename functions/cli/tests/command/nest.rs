//! `kerfline nest`.

use crate::Shell;

#[test]
fn nest_takes_drawings_with_counts() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("tab.svg").display().to_string();
    let tabs = "<svg xmlns='http://www.w3.org/2000/svg' width='9in' viewBox='0 0 9 9'><path d='M0 0H4V2H0ZM0 3H4V5H0Z'/></svg>";
    std::fs::write(&file, tabs).unwrap();

    let nest = |flags: &[&str]| {
        let three_copies = format!("{file}:3");
        let arguments = ["nest", &three_copies, "--unit", "in", "--seconds", "0.1"];
        Shell::new().run(&[&arguments, flags].concat(), "")
    };

    let run = nest(&["--sheet", "8x4", "--spacing", "0", "--edge", "0"]);
    assert!(
        run.code == 0
            && run.stdout.contains("6 parts from 2 sheets")
            && run.stdout.contains("of tab (4 × 2)"),
        "{}{}",
        run.stdout,
        run.stderr
    );
    assert!(
        nest(&["--sheet", "3x3"]).stderr.contains("Fix:")
            && nest(&[]).stderr.contains("--sheet 2440x1220")
    );
}

#[test]
fn nest_reads_drawings_as_its_flags_say_and_names_those_flags() {
    let folder = tempfile::tempdir().unwrap();
    let plate = "<svg xmlns='http://www.w3.org/2000/svg' width='90mm' viewBox='0 0 90 90' fill='none' stroke='red'>\
                 <rect width='40' height='20'/><g id='LOGO'><circle cx='20' cy='10' r='5'/></g></svg>";
    let [right, left] = ["right.svg", "left.svg"].map(|name| {
        let file = folder.path().join(name);
        std::fs::write(&file, plate).unwrap();
        file.display().to_string()
    });
    let nest = |flags: &[&str]| {
        let arguments = ["nest", &right, &left, "--seconds", "0.1", "--sheet"];
        Shell::new().run(&[&arguments, flags].concat(), "")
    };

    let run = nest(&["900x900", "--scale", "10", "--role", "LOGO=pocket"]);
    for line in ["#1: 1 of right (400 × 200)", "#2: 1 of left (400 × 200)"] {
        assert!(run.stdout.contains(line), "{}{}", run.stdout, run.stderr);
    }
    assert!(
        run.stderr.contains(r#"pocket for "LOGO""#),
        "{}",
        run.stderr
    );

    for (flags, message) in [
        (["900x900", "--scale", "0"], "--scale above 0"),
        (["900x900", "--role", "LOGO"], "--role: Write each role as"),
        (["900x900", "--file-unit", "cubit"], "--file-unit: "),
        (["60x30,grain=short", "--edge", "0"], "the grain"),
    ] {
        let run = nest(&flags);
        assert!(
            run.code != 0 && run.stderr.contains(message),
            "{}",
            run.stderr
        );
    }
}
