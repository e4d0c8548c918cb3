//! The names of the Cargo features, and what each implies.

#[test]
fn each_feature_keeps_its_name() {
    let table = include_str!("../../Cargo.toml").split("[features]").nth(1).unwrap();
    for (feature, implied) in [
        ("default", &["cli", "cluster", "games", "lua"][..]),
        ("cli", &["db"]),
        ("cluster", &["cli"]),
        ("db", &[]),
        ("games", &["cli"]),
        ("lua", &[]),
    ] {
        let (_, rest) = table.split_once(&format!("\n{feature} = [")).expect(feature);
        let list = rest.split(']').next().unwrap();
        assert!(implied.iter().all(|it| list.contains(&format!("\"{it}\""))), "{feature}: {list}");
    }
}
